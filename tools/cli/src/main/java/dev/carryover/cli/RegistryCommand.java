package dev.carryover.cli;

import picocli.CommandLine.Command;

@Command(
    name = "registry",
    description = "Work with a schema registry.",
    subcommands = ServeCommand.class)
final class RegistryCommand {}
