package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.support.Shared;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a schema into generic values that hold all that the bytes do. Compiled on first use. */
public final class ExactReader {
  private static final Shared<ExactReader> SHARED = new Shared<>();

  private final Schema schema;
  private final Set<String> skipped;
  private volatile @Nullable AvroShape shape;
  private volatile ReadCompiler.@Nullable Reader reader;

  public ExactReader(Schema schema) {
    this(schema, Set.of());
  }

  /** A reader that leaves these fields of the top-level record unset. */
  public ExactReader(Schema schema, Set<String> skipped) {
    this.skipped = skipped;
    this.schema = schema;
  }

  public static ExactReader shared(Schema schema) {
    return SHARED.get(List.of(Shared.same(schema)), () -> new ExactReader(schema));
  }

  public AvroShape shape() {
    AvroShape known = shape;
    if (known == null) {
      known = CarriedFields.prune(SchemaShapes.exact(schema), skipped);
      shape = known;
    }
    return known;
  }

  public @Nullable Object read(byte[] bytes, int start) {
    ReadCompiler.Reader known = reader;
    if (known == null) {
      known = ReadCompiler.plain(schema, shape());
      reader = known;
    }
    return known.read(new AvroInput(bytes, start));
  }
}
