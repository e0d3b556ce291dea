<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hexagondiff</groupId>
    <artifactId>hexagondiff-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>hexagondiff-cli</artifactId>
  <name>HexagonDiff cli</name>

  <properties>
    <picocli.version>4.7.7</picocli.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.hexagondiff</groupId>
      <artifactId>hexagondiff-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.23.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>${picocli.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>hexagondiff</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <excludeGroupIds>org.eclipse.collections,info.picocli</excludeGroupIds>
        </configuration>
        <executions>
          <execution>
            <id>picocli-sources</id>
            <phase>process-classes</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>info.picocli</groupId>
                  <artifactId>picocli</artifactId>
                  <version>${picocli.version}</version>
                  <classifier>sources</classifier>
                  <includes>picocli/*.java</includes>
                  <outputDirectory>${project.build.directory}/picocli</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <!-- At every start a JVM checks a signed jar, and verifies classes as old as picocli's,
                 which it cannot cache. Each takes longer than a small proof. -->
            <id>repack</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <macrodef name="unsign">
                  <attribute name="jar"/>
                  <sequential>
                    <local name="copy"/>
                    <basename property="copy" file="@{jar}"/>
                    <zip destfile="${project.build.directory}/repacked/${copy}" level="1">
                      <zipfileset src="@{jar}" excludes="META-INF/*.MF META-INF/*.SF META-INF/*.RSA"/>
                    </zip>
                  </sequential>
                </macrodef>
                <unsign jar="${org.eclipse.collections:eclipse-collections:jar}"/>
                <unsign jar="${org.eclipse.collections:eclipse-collections-api:jar}"/>
                <javac srcdir="${project.build.directory}/picocli" release="17" encoding="UTF-8"
                       debug="true" nowarn="true" includeantruntime="false" createMissingPackageInfoClass="false">
                  <compilerarg line="-proc:none -XDstringConcat=inline -Xlint:none"/>
                </javac>
                <zip destfile="${project.build.directory}/repacked/picocli-${picocli.version}.jar"
                     basedir="${project.build.directory}/picocli" includes="**/*.class"/>
                <copy todir="${project.build.directory}/lib">
                  <fileset dir="${project.build.directory}/repacked"/>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
          <!-- The launcher takes this jar's date as that of the whole build. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>org.hexagondiff.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
            </manifest>
            <manifestEntries>
              <!-- Lets the engine add the Vector API once it needs it, without the JVM's warning. -->
              <Add-Exports>java.base/jdk.internal.module</Add-Exports>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>full</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>completion</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="org.hexagondiff.cli.Main" classpathref="maven.runtime.classpath"
                          fork="true" failonerror="true" logError="true"
                          output="${project.build.directory}/hexagondiff.bash">
                      <arg value="completion"/>
                    </java>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <version>3.8.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/dist/archive.xml</descriptor>
                  </descriptors>
                  <finalName>hexagondiff-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <version>3.6.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
