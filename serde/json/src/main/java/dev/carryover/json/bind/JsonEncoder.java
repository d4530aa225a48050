package dev.carryover.json.bind;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.Alternatives;
import dev.carryover.json.schema.Alternatives.Alternative;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.Syntax;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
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

  /** A value with its codec, and with the origin that has its unknown fields. */
  private static final class Job {
    Object value;
    JsonCodec codec;
    @Nullable JsonOrigin origin;

    /** For a tree, the origin that has the paths to remove from it. */
    @Nullable JsonOrigin removals;

    /** Whether the value chooses its schema, which it may then outgrow. */
    boolean isNatural;

    Job(Object value, JsonCodec codec, @Nullable JsonOrigin origin) {
      this.value = value;
      this.codec = codec;
      this.origin = origin;
    }
  }

  private final Options options;
  private final BoundedCache<JsonCodec, JsonSchema> scalarSchemas = new BoundedCache<>();
  private final BoundedCache<List<?>, JsonSchema> keySchemas = new BoundedCache<>();
  private final BoundedCache<Class<?>, JsonCodec> codecs = new BoundedCache<>();
  private final Function<Object, JsonCodec> codecOf = this::codecOf;
  private final BiConsumer<Job, JsonWriteContext> checkNatural = this::checkNatural;

  public JsonEncoder(Options options) {
    this.options = options;
  }

  @Override
  public Body write(@Nullable Object value, @Nullable Origin lent) {
    Job job = job(value, lent);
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

  private void checkNatural(Job job, JsonWriteContext context) {
    if (context.isKey() && job.value instanceof JsonNode key) {
      requireOneSchema(key, context.schema());
    }
    context.outgrown |= passesForAnother(job, context);
    if (context.outgrown && context.mayMove && job.codec instanceof JsonObjectCodec object) {
      context.out.moveUnder(
          object.openSchema(context.schema(), context.spellings(), standsFor(job)));
      context.outline = context.schema().outline();
      context.isAsRead = false;
      if (context.hasOtherNotation) {
        // That schema has no word for the writer's units, so times and decimals take its own
        // notation.
        context.out.clear();
        new JsonWriteContext(context.out, options.mode(), codecOf)
            .top(object, job.value, job.origin);
      }
    }
    if (context.outgrown && !context.mayMove) {
      refuseOtherType(job, context);
    }
    if ((options.validates() || (context.outgrown && !context.mayMove)) && !context.isAsRead) {
      context.validate();
    }
  }

  /** Without {@code strict}, the schema may be only a candidate, which validation must confirm. */
  @Override
  public Body write(
      @Nullable Object value, @Nullable Origin lent, ParsedSchema schema, boolean strict) {
    Job job = job(value, lent);
    Consumer<String> dropped = options.dropped();
    return write(
        job,
        given(schema, job),
        (unused, context) -> {
          refuseOtherType(job, context);
          if (dropped == null
              && (context.isAsRead || (!options.validates() && strict && !context.outgrown))) {
            return;
          }
          List<String> paths = dropped == null ? List.of() : dropUnplaced(context);
          context.validate();
          if (dropped != null) {
            paths.forEach(dropped);
          }
        });
  }

  @Override
  public Body writeWhole(@Nullable Object value, @Nullable Origin lent, ParsedSchema schema) {
    Job job = job(value, lent);
    return write(
        job,
        given(schema, job),
        (unused, context) -> {
          if (context.renamed) {
            // A consumer that could read the input would no longer find the property.
            throw new DoesNotFitSchemaException(
                "the schema spells a property otherwise than the value's writer");
          }
          refuseOtherType(job, context);
          context.validate();
        });
  }

  @Override
  public @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object value, @Nullable Origin lent) {
    Job job = job(value, lent);
    if (!(latest instanceof JsonSchema json) || !(job.codec instanceof JsonObjectCodec object)) {
      return null;
    }
    JsonSchema writer = natural(job) == writerOf(job) ? writerOf(job) : null;
    DocumentWriter natural = (DocumentWriter) write(value, lent);
    JsonNode body = natural.document().tree(IndexedDocument.ROOT);
    natural.release();
    if (writer == null && !natural.hasUndeclared()) {
      return null; // It carries nothing, so the refusal is about the application's own type.
    }
    for (JsonSchema successor : Successors.of(json, object, writer, body)) {
      try {
        writeWhole(value, lent, successor).release();
        return successor;
      } catch (DoesNotFitSchemaException e) {
        // The next one holds more.
      }
    }
    return null;
  }

  @Override
  public @Nullable String typeName(@Nullable Object value, @Nullable Origin lent) {
    Job job = job(value, lent);
    boolean hasNoSchema =
        job.codec instanceof JsonTreeCodec && writerOf(job) == null && options.schema() == null;
    return hasNoSchema ? null : natural(job).typeName();
  }

  private static List<String> dropUnplaced(JsonWriteContext context) {
    JsonNode tree = context.written();
    List<String> paths = context.schema().validator().dropUnplaced(tree, context.outline);
    if (!paths.isEmpty()) {
      context.out.replace(tree);
    }
    return paths;
  }

  private static void refuseOtherType(Job job, JsonWriteContext context) {
    if (passesForAnother(job, context)) {
      throw new DoesNotFitSchemaException(
          "readers could take the value for another of the schema's alternatives");
    }
  }

  /** Whether the schema is a union, under which the body is not plainly of the value's type. */
  private static boolean passesForAnother(Job job, JsonWriteContext context) {
    if (context.isAsRead || context.isOwnSchema || !(job.codec instanceof JsonObjectCodec object)) {
      return false;
    }
    List<String> names = object.namesAs(standsFor(job));
    if (context.schema().isTitled(names)) {
      return false;
    }
    Alternatives alternatives = context.schema().alternatives();
    boolean isListed = alternatives.hasAmong(names);
    if (isListed ? alternatives.all().size() == 1 : !object.isEvent) {
      return false;
    }
    if (!isListed && alternatives.all().stream().noneMatch(Alternative::hasTitle)) {
      return false;
    }
    List<Alternative> matched = alternatives.of(context.out.document());
    // Where it fits none, the validator says why.
    return matched.stream().anyMatch(each -> isListed ? !each.isAmong(names) : each.hasTitle());
  }

  private static @Nullable String standsFor(Job job) {
    return job.origin == null ? null : job.origin.decoded.standsFor;
  }

  private Body write(Job job, JsonSchema schema, BiConsumer<Job, JsonWriteContext> check) {
    try {
      return encode(job, schema, check);
    } catch (StackOverflowError overflow) {
      throw Cursor.outOfStack();
    }
  }

  private Body encode(Job job, JsonSchema schema, BiConsumer<Job, JsonWriteContext> check) {
    JsonOrigin origin = job.origin;
    boolean packed =
        MESSAGE_PACK.equals(options.format())
            || (!JSON.equals(options.format())
                && options.mode() != Mode.KEY
                && origin != null
                && origin.decoded.syntax == Syntax.MESSAGE_PACK);
    DocumentWriter out = (packed ? Syntax.MESSAGE_PACK : Syntax.JSON).writer(schema);
    boolean done = false;
    try {
      JsonSchema limit = limitOf(job);
      JsonWriteContext context = new JsonWriteContext(out, options.mode(), codecOf);
      context.mayMove = job.isNatural && limit == null && job.codec instanceof JsonObjectCodec;
      if (context.top(job.codec, job.value, context.keepsUnknown() ? origin : null)
          && origin != null) {
        out.restore(origin.decoded.bytes, origin.decoded.start);
        context.isAsRead =
            limit == null
                && job.removals == null
                && schema.isSameAs(origin.decoded.writer())
                && (origin.codec == job.codec || origin.codec == null);
      }
      if (limit != null) {
        JsonNode tree = context.written();
        if (limit.outline().prune(tree)) {
          out.replace(tree);
        }
      }
      if (job.removals != null) {
        removePaths(job, job.removals, context);
      }
      check.accept(job, context);
      done = true;
      return out;
    } catch (Fault fault) {
      throw job.codec instanceof JsonObjectCodec object ? fault.in(object.simpleName()) : fault;
    } finally {
      if (!done) {
        out.release();
      }
    }
  }

  /** The configured schema, if a record is to lose all that is outside it. */
  private @Nullable JsonSchema limitOf(Job job) {
    return options.mode() == Mode.DROP
            && job.codec instanceof JsonObjectCodec
            && options.schema() != null
        ? given(options.schema(), job)
        : null;
  }

  /** Removes from a tree that has been written what {@code without} asked for. */
  private void removePaths(Job job, JsonOrigin removals, JsonWriteContext context) {
    DocumentWriter out = context.out;
    IndexedDocument document = out.document();
    HiddenKeys hidden =
        TreeRemoval.find(
            (JsonNode) job.value,
            document,
            removals.paths,
            context.schema(),
            writerOf(job),
            removals.schema(),
            options.schema());
    context.outgrown |=
        !options.validates()
            && TreeRemoval.namesRequired(
                (JsonNode) job.value, document, removals.paths, context.schema());
    if (!hidden.isEmpty()) {
      out.replace(hidden.tree(document, IndexedDocument.ROOT));
    }
  }

  private Job job(@Nullable Object value, @Nullable Origin lent) {
    if (value == null) {
      throw new Fault("the value is null");
    }
    boolean keeps = options.mode().keepsUnknown();
    if (value instanceof CharSequence text) {
      value = text.toString();
    }
    JsonCodec codec = codecOf(value);
    if (codec instanceof JsonObjectCodec object) {
      JsonOrigin own = JsonObjectCodec.ofRecord(object.originOf(value, keeps));
      return new Job(
          value,
          codec,
          own != null || !keeps
              ? own
              : JsonObjectCodec.ofRecord(Origin.ofWrapper(JsonOrigin.class, lent)));
    }
    JsonOrigin wrapper = keeps ? Origin.ofWrapper(JsonOrigin.class, lent) : null;
    if (wrapper != null && !wrapper.isEmpty() && !codec.hidesSymbols()) {
      throw new Fault(
          "the value carries %s, and only a record or bean has a place for them"
              .formatted(wrapper.names()));
    }
    Job job =
        new Job(value, codec, value instanceof ObjectNodeWithOrigin tree ? tree.origin : wrapper);
    if (value instanceof JsonNode tree) {
      job.removals = lent instanceof JsonOrigin own && !own.paths.isEmpty() ? own : null;
      if (!keeps && options.schema() instanceof JsonSchema own) {
        JsonNode known = tree.deepCopy();
        if (own.outline().prune(known) && options.mode() == Mode.KEY) {
          throw new Fault("the key has a property that its schema lacks");
        }
        job.value = known;
        job.origin = null;
      }
    }
    return job;
  }

  private JsonCodec codecOf(Object value) {
    Class<?> type = value instanceof Enum<?> symbol ? symbol.getDeclaringClass() : value.getClass();
    JsonCodec known = codecs.find(type);
    if (known != null) {
      return known;
    }
    if (type == Object.class) {
      throw new Fault("a bare Object has nothing to write");
    }
    return codecs.put(type, JsonCodecs.ofWhole(options.types().of(type, JsonCodecs.DIALECT)));
  }

  private static @Nullable JsonSchema writerOf(Job job) {
    return job.origin == null ? null : job.origin.schema();
  }

  private JsonSchema natural(Job job) {
    JsonOrigin origin = job.origin;
    JsonSchema writer = writerOf(job);
    if (job.codec instanceof JsonObjectCodec object) {
      if (origin != null
          && writer != null
          && (origin.codec == object || object.isFallback || object.isDescribedBy(writer))) {
        return writer;
      }
      return options.schema() instanceof JsonSchema own && object.isDescribedBy(own)
          ? own
          : object.closedSchema();
    }
    Object original = origin == null ? null : origin.value();
    boolean sameType = original != null && original.getClass() == job.value.getClass();
    if (writer != null && (sameType || job.codec instanceof JsonTreeCodec)) {
      return writer;
    }
    if (options.schema() instanceof JsonSchema own) {
      return own;
    }
    if (job.codec instanceof JsonTreeCodec) {
      throw new Fault(
          "a fresh JsonNode has no schema. Give one in carryover.value.schema or carryover.key.schema, or set use.latest.version or use.schema.id");
    }
    return scalarSchemas.get(job.codec, JsonSchemaDeriver::closed);
  }

  /** Readers choose a type by the title, so a value never goes out under another type's. */
  private static JsonSchema given(ParsedSchema schema, Job job) {
    if (!(schema instanceof JsonSchema json)) {
      throw schema.cannotHoldValueOf("JSON");
    }
    if (!(job.codec instanceof JsonObjectCodec object)) {
      return json;
    }
    JsonSchema writer = writerOf(job);
    if (object.isFallback && writer == null) {
      throw Fault.emptyFallback(object.simpleName());
    }
    boolean fits =
        (object.isFallback && writer != null)
            ? json.declares(standsFor(job)) || json.isSameAs(writer)
            : object.isDescribedBy(json);
    if (!fits) {
      throw new DoesNotFitSchemaException(
          "the schema's title is \"%s\", and the value's type is %s"
              .formatted(json.typeName(), object.simpleName()));
    }
    return json;
  }
}
