<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>orca</groupId>
    <artifactId>orca</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>orca-client</artifactId>
  <description>A client in which each request chooses its consistency and durability</description>

  <dependencies>
    <dependency>
      <groupId>orca</groupId>
      <artifactId>zookeeper-cad</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.zookeeper</groupId>
      <artifactId>zookeeper</artifactId>
    </dependency>
    <!-- Named here because a user's build does not see our BOM, and would mix ZooKeeper's older Netty with ours. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <!-- The ZooKeeper client's TLS transport refers to these classes. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport-classes-epoll</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- The ZooKeeper client's class files mention these annotations, and javac warns when it cannot see them. -->
    <dependency>
      <groupId>com.github.spotbugs</groupId>
      <artifactId>spotbugs-annotations</artifactId>
      <version>4.10.5</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>orca-client</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
