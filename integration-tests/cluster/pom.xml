<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.segue</groupId>
    <artifactId>segue-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>segue-cluster-tests</artifactId>
  <description>The launcher and spark-submit against a standalone Spark cluster, on loopback.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <!-- The tests run what this packages. -->
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
