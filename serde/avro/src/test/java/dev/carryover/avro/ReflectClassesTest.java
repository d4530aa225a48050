package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.framed;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.UnknownFields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.apache.avro.reflect.AvroIgnore;
import org.apache.avro.reflect.AvroName;
import org.apache.avro.reflect.Nullable;
import org.apache.avro.reflect.ReflectData;
import org.apache.avro.reflect.ReflectDatumReader;
import org.apache.avro.reflect.ReflectDatumWriter;
import org.apache.avro.reflect.Stringable;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Classes that were written for Avro's reflect serde, which is the oracle. */
class ReflectClassesTest {
  enum Tier {
    BASIC,
    GOLD
  }

  static class Address {
    String city;
    @AvroIgnore UnknownFields unknown;
  }

  static class Entity {
    long id;
    transient UnknownFields unknown;
  }

  static class Account extends Entity {
    @AvroName("full_name")
    String name;

    @AvroAlias(alias = "mail")
    @Nullable
    String email;

    @AvroDefault("3")
    int retries;

    @AvroIgnore String password;
    short branch;
    Tier tier;
    byte[] photo;
    int[] scores;
    BigDecimal balance;
    BigInteger serial;
    URI home;
    List<Address> addresses;
    Map<String, Double> limits;
  }

  private static final ClassSecurityValidator.ClassSecurityPredicate TRUSTED =
      ClassSecurityValidator.getGlobal();
  private static final Schema REFLECTED = ReflectData.get().getSchema(Account.class);

  private final Fixture topics = new Fixture();
  private final Serde<Account> serde = topics.serde(Account.class);

  @BeforeAll
  static void letAvroLoadTheseClasses() {
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            TRUSTED,
            type ->
                type.getNestHost() == ReflectClassesTest.class || type.getClassLoader() == null));
  }

  @AfterAll
  static void restore() {
    ClassSecurityValidator.setGlobal(TRUSTED);
  }

  private static Account account() {
    Address address = new Address();
    address.city = "Oslo";
    Account account = new Account();
    account.id = 7;
    account.name = "Ann";
    account.retries = 1;
    account.branch = 300;
    account.tier = Tier.GOLD;
    account.photo = new byte[] {1, 2};
    account.scores = new int[] {3, 1};
    account.balance = new BigDecimal("12.50");
    account.serial = BigInteger.TEN.pow(30);
    account.home = URI.create("urn:shop:ann");
    account.addresses = List.of(address);
    account.limits = Map.of("day", 0.5);
    return account;
  }

  @Test
  void readsWhatReflectWroteAndWritesWhatItWould() throws IOException {
    Account expected = account();

    Account account = read(serde, reflected(expected));

    assertSame(account, expected);
    account.email = expected.email = "ann@example.com";
    account.balance = expected.balance = new BigDecimal("1E+3");
    assertThat(write(serde, account)).isEqualTo(reflected(expected));
  }

  @Test
  void reflectReadsAFreshValueFromItsOwnSubject() throws IOException {
    topics.register("out-value", REFLECTED);
    Account account = account();
    account.password = "secret";

    assertSame(byReflection(write(serde, account), Account.class), account());
  }

  static class Login {
    @AvroName("user_name")
    String user;

    @Nullable String device;
    @AvroIgnore String password;
    Tier tier;
    Set<String> roles;
  }

  @Test
  void reflectReadsADerivedSchema() throws IOException {
    Login login = new Login();
    login.user = "ann";
    login.tier = Tier.GOLD;
    login.roles = Set.of("admin");

    assertSame(byReflection(write(topics.dropping(Login.class), login), Login.class), login);
  }

  @Test
  void aliasesAndDefaultsAreHonoured() {
    record Contact(
        @AvroAlias(alias = "address") @AvroAlias(alias = "mail") String email,
        @AvroDefault("3") int retries) {}
    byte[] in = topics.message(schema("record Contact { string mail; }"), "{mail:'m'}");

    assertThat(read(topics.dropping(Contact.class), in)).isEqualTo(new Contact("m", 3));
  }

  @Test
  void annotationThatChangesATypeIsRefused() {
    record Link(@Stringable URI target) {}

    assertBadConfig(() -> topics.dropping(Link.class), "@Stringable");
  }

  private byte[] reflected(Account account) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new ReflectDatumWriter<Account>(REFLECTED)
        .write(account, EncoderFactory.get().directBinaryEncoder(out, null));
    return framed(topics.register("in-value", REFLECTED), out.toByteArray());
  }

  private <T> T byReflection(byte[] message, Class<T> type) throws IOException {
    return new ReflectDatumReader<T>(topics.schemaOf(message), ReflectData.get().getSchema(type))
        .read(null, DecoderFactory.get().binaryDecoder(message, 5, message.length - 5, null));
  }

  private static void assertSame(Object actual, Object expected) {
    assertThat(actual)
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*unknown")
        .isEqualTo(expected);
  }
}
