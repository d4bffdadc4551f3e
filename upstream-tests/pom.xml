<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>orca</groupId>
    <artifactId>orca</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>upstream-tests</artifactId>

  <properties>
    <!-- The tests mostly sleep. -->
    <upstream.forks>12</upstream.forks>
    <upstream.run>${project.build.directory}/run</upstream.run>
  </properties>

  <dependencies>
    <dependency>
      <groupId>orca</groupId>
      <artifactId>zookeeper-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.vintage</groupId>
      <artifactId>junit-vintage-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Upstream's tests are compiled against these releases of Hamcrest, Mockito and Netty. -->
    <dependency>
      <groupId>org.hamcrest</groupId>
      <artifactId>hamcrest-library</artifactId>
      <version>1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>1.8.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty</artifactId>
      <version>3.10.6.Final</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>remove-last-run</id>
            <phase>initialize</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${upstream.run}</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Unpacked, not depended on: one of upstream's own dependencies does not resolve. -->
          <execution>
            <id>fetch-tests</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.testOutputDirectory}</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.zookeeper</groupId>
                  <artifactId>zookeeper</artifactId>
                  <version>${zookeeper.base.version}</version>
                  <classifier>tests</classifier>
                  <includes>org/**</includes>
                </artifactItem>
                <!-- What the fork leaves out and a few tests link to. -->
                <artifactItem>
                  <groupId>org.apache.zookeeper</groupId>
                  <artifactId>zookeeper</artifactId>
                  <version>${zookeeper.base.version}</version>
                  <includes>**/NettyServerCnxn*,**/version/util/*</includes>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- So that -DskipTests skips only the modules that this one needs. -->
          <skipTests>false</skipTests>
          <includes>
            <include>org/apache/**/*Test.class</include>
          </includes>
          <excludesFile>excluded.txt</excludesFile>
          <jvm>${project.basedir}/isolated/bin/java</jvm>
          <environmentVariables>
            <TEST_JAVA>${java.home}/bin/java</TEST_JAVA>
          </environmentVariables>
          <!-- A peer that exits removes every peer's JMX beans, and MBeanRegistry then asserts in the others. -->
          <enableAssertions>false</enableAssertions>
          <argLine>
            -ea -da:org.apache.zookeeper.jmx.MBeanRegistry
            -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1
            --add-opens java.base/java.io=ALL-UNNAMED
            --add-opens java.base/java.lang=ALL-UNNAMED
            --add-opens java.base/java.net=ALL-UNNAMED
            --add-opens java.base/java.nio.channels=ALL-UNNAMED
          </argLine>
          <forkCount>${upstream.forks}</forkCount>
          <reuseForks>false</reuseForks>
          <runOrder>alphabetical</runOrder>
          <forkedProcessTimeoutInSeconds>900</forkedProcessTimeoutInSeconds>
          <workingDirectory>${upstream.run}/fork-${surefire.forkNumber}</workingDirectory>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <properties>
            <property>
              <name>listener</name>
              <value>orca.upstream.PipelineListener</value>
            </property>
          </properties>
          <systemPropertyVariables>
            <upstream.module>${project.basedir}</upstream.module>
            <build.test.dir>${upstream.run}</build.test.dir>
            <test.data.dir>${upstream.run}</test.data.dir>
            <log4j.configuration>upstream-tests-log4j.properties</log4j.configuration>
            <!-- The digest of super:test, which AuthTest logs in with. -->
            <zookeeper.DigestAuthenticationProvider.superDigest>super:D/InIHSb7yEEbrWz8b9l71RjZJU=</zookeeper.DigestAuthenticationProvider.superDigest>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <skipITs>false</skipITs>
          <redirectTestOutputToFile>false</redirectTestOutputToFile>
          <includes>
            <include>orca/**/*IT.class</include>
          </includes>
          <systemPropertyVariables>
            <upstream.module>${project.basedir}</upstream.module>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
