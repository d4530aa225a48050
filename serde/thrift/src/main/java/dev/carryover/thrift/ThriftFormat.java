package dev.carryover.thrift;

import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
import dev.carryover.bind.UnionType;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.GuardedRules;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.spi.RecordView;
import dev.carryover.spi.TestSupport;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StoredStructs;
import dev.carryover.thrift.bind.StructBindings;
import dev.carryover.thrift.bind.ThriftRecordView;
import dev.carryover.thrift.idl.ThriftRules;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * Thrift, as core finds it. Its two names differ only in the protocol that they write, so they are
 * equal: each reads both, and carries the other's unknown fields.
 */
public abstract sealed class ThriftFormat implements Format {
  static final Dialect DIALECT =
      new Dialect(
          Library.NONE,
          type -> type == ThriftStruct.class || TBase.class.isAssignableFrom(type),
          any -> true,
          true);

  private static final String COMPACT = "thrift-compact";
  private static final String BINARY = "thrift-binary";

  /** {@code carryover.format=thrift-compact}. */
  public static final class Compact extends ThriftFormat {
    @Override
    public String name() {
      return COMPACT;
    }
  }

  /** {@code carryover.format=thrift-binary}. */
  public static final class Binary extends ThriftFormat {
    @Override
    public String name() {
      return BINARY;
    }
  }

  /** Whether the class is a generated one, or a record or class of the application's. */
  static boolean canBeAStruct(Class<?> type) {
    return TBase.class.isAssignableFrom(type) || JavaTypes.isApplicationClass(type);
  }

  @Override
  public SchemaRules rules() {
    return new GuardedRules(new ThriftRules());
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public boolean owns(Class<?> type) {
    return type == ThriftStruct.class || TBase.class.isAssignableFrom(type);
  }

  @Override
  public boolean isGeneric(Class<?> type) {
    return type == ThriftStruct.class;
  }

  @Override
  public void check(Class<?> type, JavaTypes types) {
    if (!isGeneric(type)) {
      UnionType.alternativesOf(types.of(type, DIALECT)).forEach(StructBindings::of);
    }
  }

  @Override
  public @Nullable List<Class<?>> recordClassesIn(Class<?> type) {
    return isGeneric(type)
        ? null
        : StructBindings.ofGenerated(type).nestedBindings().stream()
            .<Class<?>>map(nested -> nested.type)
            .toList();
  }

  @Override
  public ParsedSchema schemaOf(Class<?> type, JavaTypes types) {
    return StructBindings.of(types.of(type, DIALECT)).schema();
  }

  @Override
  public ParsedSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    try {
      return ThriftSchema.parse(text, referenced, provenance);
    } catch (IllegalArgumentException | StackOverflowError e) {
      throw Fault.ofSchema("Thrift IDL", e);
    }
  }

  @Override
  public Decoder decoder(ParsedSchema writer, Decoder.Options options) {
    return new ThriftDecoder((ThriftSchema) writer, options);
  }

  @Override
  public Extract.Restorer restorer(
      ParsedSchema writer, List<String> layout, Class<?> type, JavaTypes types) {
    return StoredStructs.restorer(
        (ThriftSchema) writer, layout, type, each -> StructBindings.of(types.of(each, DIALECT)));
  }

  @Override
  public TestSupport testSupport() {
    return new ThriftTestSupport();
  }

  @Override
  public Encoder encoder(Encoder.Options options) {
    String named = options.format();
    return new ThriftEncoder(
        options, (COMPACT.equals(named) || BINARY.equals(named)) ? COMPACT.equals(named) : null);
  }

  @Override
  public String typeName(Object value) {
    return value instanceof ThriftStruct generic
        ? generic.binding.typeName()
        : Naming.of(value.getClass());
  }

  @Override
  public RecordView view(Object value) {
    return new ThriftRecordView(
        value instanceof ThriftStruct generic
            ? generic.binding
            : StructBindings.ofGenerated(value.getClass()),
        value);
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof ThriftFormat;
  }

  @Override
  public final int hashCode() {
    return ThriftRules.TYPE.hashCode();
  }
}
