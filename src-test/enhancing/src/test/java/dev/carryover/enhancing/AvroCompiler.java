package dev.carryover.enhancing;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.generic.GenericData;

/** Runs whichever version of Avro's compiler is in its sandbox. */
public final class AvroCompiler {
  private AvroCompiler() {}

  public static void generate(String schema, boolean unusualOptions, Path folder)
      throws IOException {
    SpecificCompiler compiler = new SpecificCompiler(new Schema.Parser().parse(schema));
    compiler.setEnableDecimalLogicalType(true);
    if (unusualOptions) {
      compiler.setCreateSetters(false);
      compiler.setFieldVisibility(SpecificCompiler.FieldVisibility.PUBLIC);
      compiler.setGettersReturnOptional(true);
      compiler.setStringType(GenericData.StringType.String);
    }
    compiler.compileToDestination(null, folder.toFile());
  }
}
