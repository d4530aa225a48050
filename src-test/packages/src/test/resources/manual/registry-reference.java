import dev.carryover.registry.*;
import dev.carryover.server.RegistryServer;
import java.util.*;

class Page {
  void use() {
    BLOCK
  }

  void serve(Map<String, ?> config) throws Exception {
    BLOCK
  }
}
