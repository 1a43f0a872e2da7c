<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.segue</groupId>
    <artifactId>segue-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>segue-planner</artifactId>
  <description>Job files, analysis and the rewriting of variable references.</description>

  <dependencies>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-job</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-expressions</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-operators</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-sources</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-sinks</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
