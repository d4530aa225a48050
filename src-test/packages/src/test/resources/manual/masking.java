import dev.carryover.*;
import java.util.*;
import org.apache.kafka.common.serialization.Serde;

class Page {
  BLOCK

  void more(Order order, Map<String, ?> config) {
    BLOCK
    BLOCK
  }
}
