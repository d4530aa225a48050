<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>carryover-builds</artifactId>
  <description>Real Maven and Gradle builds that use the plugins</description>

  <properties>
    <gradle.test.jvm>${java.home}/bin/java</gradle.test.jvm>
    <gradle.test.skip>false</gradle.test.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>carryover-maven-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>dev.carryover.gradle.plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Here so that Gradle need download nothing. -->
      <groupId>com.github.davidmc24.gradle.plugin</groupId>
      <artifactId>gradle-avro-plugin</artifactId>
      <version>1.9.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro-compiler</artifactId>
      <version>${avro.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Publishes the plugins, and all that they need, to a folder. -->
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.9.1</version>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
            </goals>
            <configuration>
              <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <carryover.version>${project.version}</carryover.version>
            <maven.home>${maven.home}</maven.home>
            <maven.downloads>${settings.localRepository}</maven.downloads>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <excludes>
                <exclude>**/GradleIT.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <!-- On its own, so that .ci/run can keep Gradle off the network. -->
            <id>gradle</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/GradleIT.java</include>
              </includes>
              <jvm>${gradle.test.jvm}</jvm>
              <skipITs>${gradle.test.skip}</skipITs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
