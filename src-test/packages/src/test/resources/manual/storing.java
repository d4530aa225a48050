import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.*;
import java.util.Map;

class Page {
  String url;

  BLOCK

  void store(Order order) throws Exception {
    BLOCK
  }
}
