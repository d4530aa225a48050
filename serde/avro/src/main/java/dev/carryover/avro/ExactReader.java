package dev.carryover.avro;

import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a schema into generic values that hold all that the bytes do. Compiled on first use. */
final class ExactReader {
  private final Schema schema;
  private volatile @Nullable Shape shape;
  private volatile ReadCompiler.@Nullable Reader reader;

  ExactReader(Schema schema) {
    this.schema = schema;
  }

  Shape shape() {
    Shape known = shape;
    if (known == null) {
      known = SchemaShapes.exact(schema);
      shape = known;
    }
    return known;
  }

  @Nullable Object read(byte[] bytes, int start) {
    ReadCompiler.Reader known = reader;
    if (known == null) {
      known = ReadCompiler.plain(schema, shape());
      reader = known;
    }
    return known.read(new Input(bytes, start));
  }
}
