import dev.carryover.avro.SpecificAvroSerde;
import java.util.Map;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.*;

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
  void republish(StreamsBuilder builder, String url) {
    BLOCK
  }
}
