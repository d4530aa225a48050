import dev.carryover.*;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import lombok.*;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

class Page {
  BLOCK

  static class Entity {}

  BLOCK

  static class WithLombok {
    BLOCK
  }

  void generic(Map<String, String> config) {
    BLOCK
  }

  BLOCK
}
