package dev.carryover.enhancing;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.thrift.TSerializer;
import post.Content;
import post.Parcel;
import post.Part;
import post.Refused;
import shop.Item;
import shop.Order;

/** Everything about generated classes that enhancing must leave as it was. */
public final class Appearance {
  private Appearance() {}

  public static List<Object> describe() throws Exception {
    Item item = Item.newBuilder(new Item(1, new Item(2, null))).setId(3).build();
    BiFunction<Schema, Item, Item> reference = SpecificData.get()::deepCopy;
    Parcel parcel =
        new Parcel(List.of(new Part(1)))
            .setSpares(Map.of("key", new Part(2)))
            .setContent(Content.part(new Part(3)));

    List<Object> facts = new ArrayList<>();
    facts.add(Order.getClassSchema().toString());
    facts.add(Item.fromByteBuffer(item.toByteBuffer()).equals(item));
    facts.add(SpecificData.get().deepCopy(item.getSchema(), item).equals(item));
    facts.add(reference.apply(item.getSchema(), item).equals(item));
    facts.add(parcel.deepCopy().equals(parcel));
    facts.add(HexFormat.of().formatHex(new TSerializer().serialize(parcel)));
    ObjectMapper everyField =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);
    for (Object value : List.of(item, new Part(1))) {
      facts.add(value.toString());
      facts.add(value.hashCode());
      facts.add(everyField.writeValueAsString(value));
    }
    ByteArrayOutputStream serialized = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(serialized)) {
      out.writeObject(List.of(item, parcel, parcel.content, Refused.class));
    }
    facts.add(HexFormat.of().formatHex(serialized.toByteArray())); // With each serialVersionUID.
    return facts;
  }
}
