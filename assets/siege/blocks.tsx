<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="blocks" tilewidth="192" tileheight="128" tilecount="11" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="2.6"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/stone.png" width="64" height="64"/>
 </tile>
 <tile id="1" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="2.6"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/stone-window.png" width="64" height="64"/>
 </tile>
 <tile id="2" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="2.6"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/sandstone.png" width="64" height="64"/>
 </tile>
 <tile id="3" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="2.6"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/sandstone-window.png" width="64" height="64"/>
 </tile>
 <tile id="4" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="1.2"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/beam.png" width="192" height="26"/>
 </tile>
 <tile id="5" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="0.8"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/crate.png" width="64" height="64"/>
 </tile>
 <tile id="6" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="1"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/roof.png" width="192" height="128"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="96,0 192,128 0,128"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="7" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="1.4"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/ice.png" width="64" height="64"/>
 </tile>
 <tile id="8" type="block">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="0.9"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/floe.png" width="192" height="48"/>
 </tile>
 <tile id="9" type="keg">
  <properties>
   <property name="bodyType" value="dynamic"/>
   <property name="density" type="float" value="1.2"/>
   <property name="friction" type="float" value="0.8"/>
  </properties>
  <image source="art/keg.png" width="52" height="64"/>
 </tile>
 <tile id="10" type="balloon">
  <image source="art/balloon.png" width="96" height="128"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="2" width="92" height="92">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
</tileset>
