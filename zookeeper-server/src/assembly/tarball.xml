<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <includeBaseDirectory>true</includeBaseDirectory>
  <componentDescriptors>
    <componentDescriptor>src/assembly/contents.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
