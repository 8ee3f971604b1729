<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-2.0 -->
<Configuration status="warn">
  <Appenders>
    <Console name="out">
      <PatternLayout pattern="%-5level [%t] %c{1} %M %marker %X{peer}: %m %ex{short.message}%n"/>
    </Console>
    <Async name="queue" includeLocation="true" shutdownTimeout="100000"><AppenderRef ref="out"/></Async>
  </Appenders>
  <Loggers>
    <Root level="info"><AppenderRef ref="queue"/></Root>
  </Loggers>
</Configuration>
