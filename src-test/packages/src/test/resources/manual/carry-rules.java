import dev.carryover.*;
import java.util.List;

class Page {
  BLOCK

  void remove(Order order) {
    BLOCK
  }
}
