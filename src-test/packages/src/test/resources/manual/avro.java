import dev.carryover.*;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

BLOCK

class Changes {
  Map<String, Object> config;

  BLOCK
}
