import dev.carryover.*;
import dev.carryover.thrift.ThriftStruct;
import org.jspecify.annotations.Nullable;

enum State {
  SENT
}

interface Shipment {
  Shipment deepCopy();

  Shipment setState(State state);
}

class Page {
  void values(Shipment shipment, String idl) {
    BLOCK
  }
}
