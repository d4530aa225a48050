module dev.carryover.kotlin {
  requires com.fasterxml.jackson.annotation;
  requires dev.carryover;
  requires kafka.clients;
  requires kotlin.metadata.jvm;
  requires kotlin.stdlib;
  requires static org.jspecify;

  provides dev.carryover.bind.classes.Introspector with
      dev.carryover.kotlin.KotlinIntrospector;
}
