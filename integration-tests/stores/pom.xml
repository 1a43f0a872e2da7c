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

  <artifactId>segue-store-tests</artifactId>
  <description>Storage and whole queries on real HDFS and S3 servers, on loopback.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-delta</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-iceberg</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-hadoop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-rocksdb</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.segue</groupId>
      <artifactId>segue-storage</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-minicluster</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-aws</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minikdc</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-reload4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Hadoop keeps one login for a JVM, and one cluster here needs Kerberos. -->
          <reuseForks>false</reuseForks>
          <!-- The AWS client must never look beyond the server that a test has started. -->
          <systemPropertyVariables>
            <aws.disableEc2Metadata>true</aws.disableEc2Metadata>
          </systemPropertyVariables>
          <environmentVariables>
            <AWS_CONFIG_FILE>${project.build.directory}/none</AWS_CONFIG_FILE>
            <AWS_SHARED_CREDENTIALS_FILE>${project.build.directory}/none</AWS_SHARED_CREDENTIALS_FILE>
            <HADOOP_CONF_DIR>${project.build.directory}/none</HADOOP_CONF_DIR>
            <NO_PROXY>127.0.0.1</NO_PROXY>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
