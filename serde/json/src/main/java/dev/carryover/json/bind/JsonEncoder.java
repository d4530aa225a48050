package dev.carryover.json.bind;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.JsonTextWriter;
import dev.carryover.json.syntax.MessagePackDocument;
import dev.carryover.json.syntax.MessagePackWriter;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes values. JSON Schemas are never merged, so a value that has outgrown its writer's schema
 * asks for a version of the subject that holds it, and failing that takes its own type's, opened.
 */
public final class JsonEncoder implements Encoder {
  /** The names in {@code carryover.format} of the two syntaxes. */
  public static final String JSON = "json";

  public static final String MESSAGE_PACK = "msgpack";

  /** A value with its shape, and the source of the unknown fields that it is written with. */
  private static final class Job {
    Object value;
    JsonCodec shape;
    @Nullable JsonOrigin source;

    /** For a tree, the origin that has the paths to remove from it. */
    @Nullable JsonOrigin removals;

    /** Whether the value chooses its schema, which it may then outgrow. */
    boolean isNatural;

    Job(Object value, JsonCodec shape, @Nullable JsonOrigin source) {
      this.value = value;
      this.shape = shape;
      this.source = source;
    }
  }

  private final Options options;
  private final BoundedCache<JsonCodec, JsonSchema> scalarSchemas = new BoundedCache<>();
  private final BoundedCache<List<?>, JsonSchema> keySchemas = new BoundedCache<>();
  private final BiConsumer<Job, JsonWriteContext> checkNatural = this::checkNatural;

  public JsonEncoder(Options options) {
    this.options = options;
  }

  @Override
  public Body write(@Nullable Object value, @Nullable Origin origin) {
    Job job = job(value, origin);
    job.isNatural = true;
    return write(job, natural(job), checkNatural);
  }

  /** A tree goes out under its writer's schema, whose id is part of a key's bytes. */
  private void requireOneSchema(JsonNode key, JsonSchema schema) {
    Set<String> names = key.propertyStream().map(Map.Entry::getKey).collect(toSet());
    JsonSchema first = keySchemas.get(Arrays.asList(schema.typeName(), names), unused -> schema);
    if (!first.text().equals(schema.text())) {
      throw new ConfigException(
          "Keys with the same properties come with different schemas, so equal keys would get different bytes. Set carryover.key.schema or use.schema.id");
    }
  }

  private void checkNatural(Job job, JsonWriteContext writing) {
    if (writing.isKey() && job.value instanceof JsonNode key) {
      requireOneSchema(key, writing.schema());
    }
    if (writing.outgrown && writing.mayMove && job.shape instanceof JsonObjectCodec object) {
      writing.out.moveUnder(object.openSchema(writing.schema(), writing.spellings()));
    }
    if (options.validates() || (writing.outgrown && !writing.mayMove)) {
      validate(writing, writing.written());
    }
  }

  /** Without {@code strict}, the schema may be only a candidate, which validation must confirm. */
  @Override
  public Body write(
      @Nullable Object value, @Nullable Origin origin, ParsedSchema schema, boolean strict) {
    Job job = job(value, origin);
    Consumer<String> dropped = options.dropped();
    return write(
        job,
        given(schema, job),
        (unused, writing) -> {
          if (!options.validates() && strict && dropped == null && !writing.outgrown) {
            return;
          }
          DocumentWriter out = writing.out;
          JsonNode tree = writing.written();
          List<String> paths =
              dropped == null
                  ? List.of()
                  : writing.schema().validator().dropUnplaced(tree, writing.schema().outline());
          validate(writing, tree);
          if (dropped != null && !paths.isEmpty()) {
            out.replace(tree);
            paths.forEach(dropped);
          }
        });
  }

  @Override
  public Body writeWhole(@Nullable Object value, @Nullable Origin origin, ParsedSchema schema) {
    Job job = job(value, origin);
    return write(
        job,
        given(schema, job),
        (unused, writing) -> {
          if (writing.renamed) {
            // A consumer that could read the input would no longer find the property.
            throw new DoesNotFitSchemaException(
                "the schema spells a property otherwise than the value's writer");
          }
          validate(writing, writing.written());
        });
  }

  @Override
  public @Nullable String typeName(@Nullable Object value, @Nullable Origin origin) {
    Job job = job(value, origin);
    boolean hasNoSchema =
        job.shape instanceof JsonTreeCodec && writerOf(job) == null && options.schema() == null;
    return hasNoSchema ? null : natural(job).typeName();
  }

  private static void validate(JsonWriteContext writing, JsonNode tree) {
    writing.schema().validator().check(tree, writing.schema().outline());
  }

  private Body write(Job job, JsonSchema schema, BiConsumer<Job, JsonWriteContext> check) {
    try {
      return encode(job, schema, check);
    } catch (StackOverflowError overflow) {
      return DeepStack.retry(() -> encode(job, schema, check), Cursor::outOfStack);
    }
  }

  private Body encode(Job job, JsonSchema schema, BiConsumer<Job, JsonWriteContext> check) {
    JsonOrigin source = job.source;
    boolean packed =
        MESSAGE_PACK.equals(options.format())
            || (!JSON.equals(options.format())
                && options.mode() != Mode.KEY
                && source != null
                && source.reading.document() instanceof MessagePackDocument);
    DocumentWriter out = packed ? new MessagePackWriter(schema) : new JsonTextWriter(schema);
    boolean done = false;
    try {
      JsonSchema limit = limitOf(job);
      JsonWriteContext writing = new JsonWriteContext(out, options.mode());
      writing.mayMove = job.isNatural && limit == null && job.shape instanceof JsonObjectCodec;
      if (writing.top(job.shape, job.value, writing.keepsUnknown() ? source : null)
          && source != null) {
        out.restore(source.reading.document());
      }
      if (limit != null) {
        JsonNode tree = writing.written();
        if (limit.outline().prune(tree)) {
          out.replace(tree);
        }
      }
      if (job.removals != null) {
        removePaths(job, job.removals, writing);
      }
      check.accept(job, writing);
      done = true;
      return out;
    } catch (Fault fault) {
      throw job.shape instanceof JsonObjectCodec object ? fault.in(object.simpleName()) : fault;
    } finally {
      if (!done) {
        out.release();
      }
    }
  }

  /** The configured schema, if a record is to lose all that is outside it. */
  private @Nullable JsonSchema limitOf(Job job) {
    return options.mode() == Mode.DROP
            && job.shape instanceof JsonObjectCodec
            && options.schema() instanceof JsonSchema own
        ? given(own, job)
        : null;
  }

  /** Removes from a tree that has been written what {@code without} asked for. */
  private void removePaths(Job job, JsonOrigin removals, JsonWriteContext writing) {
    DocumentWriter out = writing.out;
    IndexedDocument document = out.document();
    HiddenKeys hidden = HiddenKeys.NOTHING;
    // Any of these may say that an object is a map, or give the title that a path begins with.
    for (ParsedSchema each :
        Arrays.asList(writing.schema(), writerOf(job), removals.schema(), options.schema())) {
      if (each instanceof JsonSchema schema) {
        for (String path : removals.paths) {
          hidden = hidden.and(document, IndexedDocument.ROOT, schema.outline(), path);
          String rest = schema.afterTitle(path);
          if (rest != null && !((JsonNode) job.value).has(path.substring(0, path.indexOf('.')))) {
            hidden = hidden.and(document, IndexedDocument.ROOT, schema.outline(), rest);
          }
        }
      }
    }
    if (!hidden.isEmpty()) {
      writing.outgrown |=
          hidden.hidesRequired(document, IndexedDocument.ROOT, writing.schema().outline());
      out.replace(hidden.tree(document, IndexedDocument.ROOT));
    }
  }

  private Job job(@Nullable Object value, @Nullable Origin origin) {
    if (value == null) {
      throw new Fault("the value is null");
    }
    boolean keeps = options.mode().keepsUnknown();
    JsonCodec shape =
        JsonCodecs.of(
            value instanceof ByteBuffer
                ? ByteBuffer.class
                : value instanceof Enum<?> symbol ? symbol.getDeclaringClass() : value.getClass());
    if (shape instanceof JsonObjectCodec object) {
      JsonOrigin own = JsonObjectCodec.ofRecord(object.sourceOf(value, keeps));
      return new Job(
          value,
          shape,
          own != null || !keeps
              ? own
              : JsonObjectCodec.ofRecord(Origin.ofWrapper(JsonOrigin.class, origin)));
    }
    JsonOrigin wrapper = keeps ? Origin.ofWrapper(JsonOrigin.class, origin) : null;
    if (wrapper != null && !wrapper.isEmpty() && !shape.hidesSymbols()) {
      throw new Fault(
          "the value carries %s, and only a record or bean has a place for them"
              .formatted(wrapper.names()));
    }
    Job job =
        new Job(value, shape, value instanceof ObjectNodeWithOrigin tree ? tree.source : wrapper);
    if (value instanceof JsonNode tree) {
      job.removals = origin instanceof JsonOrigin lent && !lent.paths.isEmpty() ? lent : null;
      if (!keeps && options.schema() instanceof JsonSchema own) {
        JsonNode known = tree.deepCopy();
        if (own.outline().prune(known) && options.mode() == Mode.KEY) {
          throw new Fault("the key has a property that its schema lacks");
        }
        job.value = known;
        job.source = null;
      }
    }
    return job;
  }

  private static @Nullable JsonSchema writerOf(Job job) {
    return job.source == null ? null : job.source.schema();
  }

  private JsonSchema natural(Job job) {
    Object original = job.source == null ? null : job.source.value();
    boolean sameType = original != null && original.getClass() == job.value.getClass();
    JsonSchema writer = writerOf(job);
    if (job.shape instanceof JsonObjectCodec object) {
      if (writer != null && (sameType || object.isFallback || object.isDescribedBy(writer))) {
        return writer;
      }
      return options.schema() instanceof JsonSchema own && object.isDescribedBy(own)
          ? own
          : object.closedSchema();
    }
    if (writer != null && (sameType || job.shape instanceof JsonTreeCodec)) {
      return writer;
    }
    if (options.schema() instanceof JsonSchema own) {
      return own;
    }
    if (job.shape instanceof JsonTreeCodec) {
      throw new Fault(
          "a fresh JsonNode has no schema. Give one in carryover.value.schema or carryover.key.schema, or set use.latest.version or use.schema.id");
    }
    return scalarSchemas.get(job.shape, JsonSchemaDeriver::closed);
  }

  /** Readers choose a type by the title, so a value never goes out under another type's. */
  private static JsonSchema given(ParsedSchema schema, Job job) {
    if (!(schema instanceof JsonSchema json)) {
      throw schema.cannotHoldValueOf("JSON");
    }
    if (!(job.shape instanceof JsonObjectCodec object)) {
      return json;
    }
    JsonSchema writer = writerOf(job);
    if (object.isFallback && writer == null) {
      throw Fault.emptyFallback(object.simpleName());
    }
    boolean fits =
        (object.isFallback && writer != null)
            ? json.declares(writer.typeName())
            : object.isDescribedBy(json);
    if (!fits) {
      throw new DoesNotFitSchemaException(
          "the schema's title is \"%s\", and the value's type is %s"
              .formatted(json.typeName(), object.simpleName()));
    }
    return json;
  }
}
