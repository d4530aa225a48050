import dev.carryover.*;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.*;
import org.jspecify.annotations.NullMarked;

enum Status {
  NEW
}

record Item(String sku, UnknownFields unknown) {}

class Page {
  BLOCK
}
