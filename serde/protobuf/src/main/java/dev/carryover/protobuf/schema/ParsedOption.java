package dev.carryover.protobuf.schema;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.JavaFeaturesProto;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.carryover.protobuf.wire.ProtoFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An option as text has it. The standard ones and an edition's features are interpreted. A custom
 * one changes no byte of a message, so it stays text, in {@code uninterpreted_option}.
 *
 * @param path such as {@code features}, {@code (pb.java)} and {@code utf8_validation}
 * @param value a ByteString if it was quoted, any other word as a String, a List or a Map
 */
record ParsedOption(List<String> path, Object value) {
  private static final int MAX_NESTING = 1000;
  private static final ExtensionRegistry JAVA_FEATURES = ExtensionRegistry.newInstance();

  static {
    // protobuf-java fails to start if its Java features are the first class to be loaded.
    var unused = DescriptorProtos.getDescriptor();
    JAVA_FEATURES.add(JavaFeaturesProto.java_);
  }

  /** Reads {@code name = value}. */
  static ParsedOption read(ProtoScanner in) {
    List<String> path = new ArrayList<>();
    do {
      if (in.accept('(')) {
        path.add("(" + in.name() + ")");
        in.expect(')');
      } else if (in.accept('[')) {
        // protoc refuses this, but registries hold it.
        path.add("[" + in.name() + "]");
        in.expect(']');
      } else {
        path.add(in.identifier());
      }
    } while (in.accept('.'));
    in.expect('=');
    return new ParsedOption(path, value(in, 0));
  }

  /** Reads {@code [name = value, ...]}, if that is next. */
  static List<ParsedOption> readBracketed(ProtoScanner in) {
    List<ParsedOption> options = new ArrayList<>();
    if (in.accept('[')) {
      do {
        options.add(read(in));
      } while (in.accept(','));
      in.expect(']');
    }
    return options;
  }

  private static Object value(ProtoScanner in, int depth) {
    if (depth > MAX_NESTING) {
      throw in.error("an option's value is nested over " + MAX_NESTING + " deep");
    } else if (in.accept('{')) {
      return aggregate(in, '}', depth);
    } else if (in.accept('<')) {
      return aggregate(in, '>', depth);
    } else if (!in.accept('[')) {
      return in.atString() ? in.string() : in.word();
    }
    List<Object> items = new ArrayList<>();
    while (!in.accept(']')) {
      items.add(value(in, depth + 1));
      if (!in.at(']')) {
        in.expect(',');
      }
    }
    return items;
  }

  /** A message in Protobuf's text format. The values of a repeated key become one list. */
  private static Map<String, Object> aggregate(ProtoScanner in, char close, int depth) {
    Map<String, List<Object>> given = new LinkedHashMap<>();
    while (!in.accept(close)) {
      String key = key(in);
      if (!in.accept(':') && !in.at('{') && !in.at('<') && !in.at('[')) {
        throw in.expected("':'");
      }
      given.computeIfAbsent(key, unused -> new ArrayList<>()).add(value(in, depth + 1));
      if (!in.accept(',')) {
        in.accept(';');
      }
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    given.forEach((key, all) -> fields.put(key, all.size() == 1 ? all.get(0) : flattened(all)));
    return fields;
  }

  private static List<Object> flattened(List<Object> values) {
    return values.stream()
        .<Object>flatMap(each -> each instanceof List<?> items ? items.stream() : Stream.of(each))
        .toList();
  }

  /** A field's name or, in brackets, an extension's name or the URL of an Any's type. */
  private static String key(ProtoScanner in) {
    if (!in.accept('[')) {
      return in.name();
    }
    StringBuilder key = new StringBuilder("[").append(in.name());
    while (in.accept('/')) {
      key.append('/').append(in.name());
    }
    in.expect(']');
    return key.append(']').toString();
  }

  boolean is(String name) {
    return path.equals(List.of(name));
  }

  /** The value without quotes. */
  ByteString bytes() {
    return value instanceof ByteString bytes ? bytes : ByteString.copyFromUtf8(spelled(value));
  }

  void addTo(Message.Builder options, boolean hasFeatures) {
    FieldDescriptor standard = options.getDescriptorForType().findFieldByName(path.get(0));
    if (hasFeatures && path.get(0).equals("features")) {
      addFeatures(options);
    } else if (standard != null && path.size() == 1 && !ProtoFields.isMessage(standard)) {
      interpret(options);
    } else {
      keepAsText(options);
    }
  }

  /** One at a time, since only those for all languages and for Java are interpreted. */
  private void addFeatures(Message.Builder options) {
    if (path.size() == 1 && value instanceof Map<?, ?> features) {
      features.forEach(
          (key, each) -> {
            String name = key.toString().replace('[', '(').replace(']', ')');
            new ParsedOption(List.of("features", name), each).addFeatures(options);
          });
    } else if (path.size() > 1 && path.get(1).matches("\\((?!\\.?pb\\.java\\)).*")) {
      keepAsText(options);
    } else {
      interpret(options);
    }
  }

  private void interpret(Message.Builder options) {
    String names =
        path.stream()
            .map(part -> part.replaceFirst("\\(\\.?(.*)\\)", "[$1]"))
            .collect(joining(" { "));
    try {
      TextFormat.merge(
          names + ": " + spelled(value) + " }".repeat(path.size() - 1), JAVA_FEATURES, options);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(
          "the option " + String.join(".", path) + " has a bad value", e);
    }
  }

  private void keepAsText(Message.Builder options) {
    Descriptor type = options.getDescriptorForType();
    String text = String.join(".", path) + " = " + spelled(value);
    options.addRepeatedField(
        type.findFieldByName(ProtoOptions.UNINTERPRETED),
        UninterpretedOption.newBuilder().setAggregateValue(text).build());
  }

  private static String spelled(Object value) {
    if (value instanceof Map<?, ?> fields) {
      return fields.entrySet().stream()
          .map(field -> field.getKey() + ": " + spelled(field.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof List<?> items) {
      return items.stream().map(ParsedOption::spelled).collect(joining(", ", "[", "]"));
    }
    return value instanceof ByteString bytes ? ProtoOptions.quoted(bytes) : value.toString();
  }
}
