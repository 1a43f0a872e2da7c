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

  <artifactId>segue</artifactId>
  <description>The one artifact that applications depend on.</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-execution</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-operators</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-sources</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-sinks</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-delta</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-iceberg</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-jdbc</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>packages</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <!-- This artifact has no code of its own, so its Javadoc is the API's. -->
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <configuration>
              <sourcepath>${project.basedir}/../../api/src/main/java</sourcepath>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <bannedDependencies>
                      <message>The library brings no broker, Spark, AWS client or log binding.</message>
                      <excludes>
                        <exclude>org.apache.kafka</exclude>
                        <exclude>org.apache.spark</exclude>
                        <exclude>software.amazon.*</exclude>
                        <exclude>com.amazonaws</exclude>
                        <exclude>org.slf4j</exclude>
                        <exclude>org.apache.logging.log4j</exclude>
                        <exclude>ch.qos.*</exclude>
                      </excludes>
                      <includes>
                        <include>org.apache.kafka:kafka-clients</include>
                        <include>org.slf4j:slf4j-api</include>
                        <include>*:*:*:*:test</include>
                      </includes>
                    </bannedDependencies>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
