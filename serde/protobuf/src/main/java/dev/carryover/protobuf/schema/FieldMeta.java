package dev.carryover.protobuf.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the option {@code (confluent.field_meta)}, in which Connect says what a field means. */
public final class FieldMeta {
  /** Its value is given whole, or one part at a time, as in {@code (…).params = {…}}. */
  private static final Pattern OPTION =
      Pattern.compile("(?s)\\(\\.?confluent\\.field_meta\\)(?:\\.(params))? = \\{(.*)}");

  private static final Descriptor META =
      requireNonNull(
          ProtoFile.parse(requireNonNull(BuiltInFiles.text("confluent/meta.proto")), Map.of(), null)
              .find("Meta"));

  private FieldMeta() {}

  /** Such as a decimal's {@code scale}, or the {@code connect.name} of a logical type. */
  public static Map<String, String> paramsOf(FieldDescriptor field) {
    Message.Builder meta = DynamicMessage.newBuilder(META);
    // Printing gives one form to an option that came as text and one that came in a descriptor.
    for (String option : new ProtoOptions(field.getFile()).print(field.getOptions())) {
      Matcher parts = OPTION.matcher(option);
      if (parts.matches()) {
        merge(
            parts.group(1) == null ? parts.group(2) : "params {" + parts.group(2) + "}",
            meta,
            field);
      }
    }
    Map<String, String> params = new HashMap<>();
    for (Object each : (List<?>) meta.getField(META.findFieldByName("params"))) {
      Message entry = (Message) each;
      List<FieldDescriptor> parts = entry.getDescriptorForType().getFields();
      params.put((String) entry.getField(parts.get(0)), (String) entry.getField(parts.get(1)));
    }
    return params;
  }

  private static void merge(String text, Message.Builder meta, FieldDescriptor field) {
    try {
      TextFormat.Parser.newBuilder().setAllowUnknownFields(true).build().merge(text, meta);
    } catch (TextFormat.ParseException e) {
      throw new Fault("the schema's confluent.field_meta is malformed", e).in(field.getName());
    }
  }
}
