package dev.carryover.internal;

import dev.carryover.bind.JavaTypes;
import dev.carryover.carry.StoredFields;
import dev.carryover.carry.StoredForm;
import dev.carryover.carry.StoredSource;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.util.NoSuchElementException;

/** Checks stored unknown fields against a serializer's registry, and hands them to their format. */
final class PlaceOpener implements StoredFields.Opener {
  private record Use(StoredSource source, Class<?> type) {}

  private final Schemas schemas;
  private final JavaTypes types;
  private final BoundedCache<Use, Extract.Restorer> restorers = new BoundedCache<>();

  PlaceOpener(Schemas schemas, JavaTypes types) {
    this.schemas = schemas;
    this.types = types;
  }

  @Override
  public Origin open(StoredForm form, Object record) {
    try {
      return restorers
          .get(new Use(form.source(), record.getClass()), this::restorerFor)
          .restore(form.body(), record);
    } catch (IndexOutOfBoundsException | NumberFormatException | NoSuchElementException e) {
      throw new Fault("the stored unknown fields do not match their schema", e);
    }
  }

  private Extract.Restorer restorerFor(Use use) {
    StoredSource source = use.source();
    ParsedSchema writer = schemas.findFor(source.subject, source.schemaName);
    if (writer == null || !source.wasWrittenWith(writer)) {
      throw new Fault(
          "the stored unknown fields of a %s belong to another registry: this one has %s %s"
              .formatted(
                  source.typeName,
                  writer == null ? "no" : "another",
                  Frame.describe(source.schemaName)));
    }
    return writer.format().restorer(writer, source.layout, use.type(), types);
  }
}
