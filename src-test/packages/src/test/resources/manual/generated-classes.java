import dev.carryover.UnknownFields;
import org.apache.avro.specific.SpecificRecordBase;

abstract class Order extends SpecificRecordBase {
  interface Builder {
    Builder setId(CharSequence id);

    Builder setStatus(CharSequence status);

    Order build();
  }

  static native Builder newBuilder();

  static native Builder newBuilder(Order other);

  abstract CharSequence getId();
}

class Page {
  void rebuild(Order order) {
    BLOCK
  }
}
