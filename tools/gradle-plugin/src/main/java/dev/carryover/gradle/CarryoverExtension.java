package dev.carryover.gradle;

import org.gradle.api.Named;
import org.gradle.api.NamedDomainObjectContainer;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code carryover} block of a build script. */
public interface CarryoverExtension {
  /** The subjects that the project writes to, by name. */
  NamedDomainObjectContainer<Subject> getSubjects();

  /** The schemas to write types for, each under a name of your choice. */
  NamedDomainObjectContainer<Types> getGenerate();

  /** Whether compiling ends by enhancing the classes. The default is true. */
  Property<Boolean> getEnhance();

  /** The URL of the schema registry. */
  Property<String> getRegistry();

  /** A file of client properties, such as the application's own. */
  RegularFileProperty getConfig();

  /** More folders in which to look for what a schema file imports. */
  ConfigurableFileCollection getImportPaths();

  /** The folder that has each subject's earlier schemas. */
  DirectoryProperty getHistory();

  /** The history's compatibility level. The default is backward. */
  Property<String> getLevel();

  /** How the history's JSON Schemas are judged: strict, which is the default, or lenient. */
  Property<String> getPolicy();

  /** Whether a change that is compatible, but may corrupt data, fails the build. */
  Property<Boolean> getFailOnWarning();

  /** Whether a subject that the registry lacks passes. If so, a misspelt one does too. */
  Property<Boolean> getAllowNewSubjects();

  /** A subject, with a name such as {@code orders-value}. */
  interface Subject extends Named {
    /** The name of a class, or the path of a schema file. */
    Property<String> getSchema();

    /** For a class, the value of {@code carryover.format} that it is written with. */
    Property<String> getFormat();
  }

  /** The types of one schema. */
  interface Types extends Named {
    /** The path of a file, SUBJECT:VERSION or SUBJECT:latest. */
    Property<String> getSchema();

    /** The package of the types. */
    Property<String> getPackageName();

    /** Whether to write Kotlin. */
    Property<Boolean> getKotlin();

    /** The paths of the fields to keep, such as items.sku. The default is all fields. */
    ListProperty<String> getOnly();

    /** The type to start from, in a file that has several. */
    Property<String> getType();
  }
}
