import dev.carryover.*;
import java.util.*;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.kstream.*;

record OrderKey() {}

class Page {
  Map<String, ?> config;

  BLOCK

  BLOCK

  BLOCK

  BLOCK
}
