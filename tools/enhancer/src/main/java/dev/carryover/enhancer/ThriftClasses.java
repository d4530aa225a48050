package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Enhances Thrift's structs, exceptions and unions, whose copies all come from one constructor. */
final class ThriftClasses {
  static final String BASE = "org/apache/thrift/TBase";
  static final String UNION = "org/apache/thrift/TUnion";

  /** Any other parent is a struct itself, whose place the subclass inherits. */
  private static final Set<String> PARENTS =
      Set.of(Bytecode.OBJECT, "java/lang/Exception", "org/apache/thrift/TException");

  private static final String PROTOCOL = "Lorg/apache/thrift/protocol/TProtocol;";

  /**
   * The methods after which an instance no longer holds the message that it was read from. A union
   * inherits {@code read}, which calls one of the last two.
   */
  private static final Map<String, String> REFILLS =
      Map.of(
          "clear", "()V",
          "read", "(" + PROTOCOL + ")V",
          "standardSchemeReadValue",
              "(" + PROTOCOL + "Lorg/apache/thrift/protocol/TField;)Ljava/lang/Object;",
          "tupleSchemeReadValue", "(" + PROTOCOL + "S)Ljava/lang/Object;");

  private ThriftClasses() {}

  static boolean isStruct(ClassNode type) {
    return Bytecode.isConcrete(type)
        && (UNION.equals(type.superName)
            || (type.interfaces.contains(BASE) && PARENTS.contains(type.superName)));
  }

  static void enhance(ClassNode struct) throws EnhancementException {
    Optional<MethodNode> copyConstructor = Bytecode.constructorFrom(struct, struct.name);
    if (copyConstructor.isPresent()) {
      // These classes declare no serialVersionUID, and the default ignores a private transient.
      Place.addTo(struct, ACC_PRIVATE);
      Place.copyFromArgument(struct, copyConstructor.get(), struct.name);
      REFILLS.forEach(
          (name, descriptor) ->
              Bytecode.method(struct, name, descriptor)
                  .ifPresent(method -> Place.emptyIn(struct, method)));
      ThriftSetters.addTo(struct);
    } else if (!Bytecode.dropsUnknown(struct)) {
      throw EnhancementException.ofClass(
          struct.name,
          "it lacks the copy constructor that Thrift's compiler writes, so its copies would lose"
              + " their unknown fields. Add one, or mark the class @DropUnknown");
    }
  }
}
