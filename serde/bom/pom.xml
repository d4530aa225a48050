<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this would then fix the user's versions of Kafka and JUnit. -->
  <groupId>dev.carryover</groupId>
  <artifactId>carryover-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>${project.artifactId}</name>
  <description>Keeps Carryover's libraries at one version</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-registry-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-avro</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-protobuf</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-json</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-thrift</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-kotlin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-streams</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-enhancer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-registry-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.carryover</groupId>
        <artifactId>carryover-local-broker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- The libraries need Jackson 2.19 or later, and Maven would take Kafka Streams 3.9's older one. -->
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-databind</artifactId>
        <version>2.22.1</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-core</artifactId>
        <version>2.22.1</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-annotations</artifactId>
        <version>2.22</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- So that spotless:apply, run at the root, resolves in this module too. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
