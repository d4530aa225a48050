import dev.carryover.*;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;

class Page {
  void serde() {
    BLOCK
  }
}
