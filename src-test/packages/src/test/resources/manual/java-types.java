import dev.carryover.*;
import java.math.BigDecimal;
import java.time.*;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

class Page {
  BLOCK

  static class Entity {}

  BLOCK

  void generic(Map<String, String> config) {
    BLOCK
  }

  BLOCK
}
