package dev.carryover;

import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.carryover.carry.JacksonPlaces;

/**
 * Lets a Jackson mapper {@linkplain UnknownFields#store store} unknown fields, as for a cache or a
 * session. It finds them in private fields too.
 *
 * <pre>{@code
 * ObjectMapper forCache = new ObjectMapper().registerModule(new UnknownFieldsModule());
 * }</pre>
 *
 * <p>What such a mapper writes has the fields' values, unencrypted. So keep it from the one that
 * writes for outsiders: Spring Boot gives that one every module that is a bean. Any other mapper
 * writes {@code "withheld"} in their place, which cannot be read back.
 */
public final class UnknownFieldsModule extends SimpleModule {
  private static final long serialVersionUID = 1;

  public UnknownFieldsModule() {
    super(UnknownFieldsModule.class.getName());
  }

  @Override
  public void setupModule(SetupContext context) {
    super.setupModule(context);
    JacksonPlaces.addTo(context);
  }
}
