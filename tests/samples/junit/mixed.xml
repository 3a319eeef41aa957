<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="outer">
    <testcase classname="a.B" name="passes" time="0.25"><system-out>fine</system-out></testcase>
    <testcase classname="a.B" name="fails">
      <failure type="AssertionError" message="1 &lt; 2"><![CDATA[at <here>]]></failure>
      <system-err>noise</system-err>
    </testcase>
    <testcase classname="a.B" name="skipped"><skipped/></testcase>
    <testcase classname="" name="a.other"><error message="collection failure"/></testcase>
    <testsuite name="inner"><testcase name="bare"/></testsuite>
  </testsuite>
</testsuites>
