@echo off
rem Starts HexagonDiff from an unpacked archive: see docs/reference/launcher.md.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
set "JAR=%~dp0..\lib\hexagondiff.jar"
set "FLAGS=-Dsun.misc.unsafe.memory.access=allow -XX:-UsePerfData -XX:MaxRAMPercentage=50 -XX:+DisplayVMOutputToStderr"

"%JAVA%" %FLAGS% %HEXAGONDIFF_OPTS% -jar "%JAR%" %*
set "CODE=%ERRORLEVEL%"
if "%CODE%"=="0" exit /b 0
if "%CODE%"=="2" exit /b 2
if "%CODE%"=="4" exit /b 4

rem 1 means "different" and 3 "unknown", but a JVM that is absent or cannot start gives them too.
"%JAVA%" %FLAGS% %HEXAGONDIFF_OPTS% -jar "%JAR%" --version >nul 2>&1
if "%ERRORLEVEL%"=="0" exit /b %CODE%
>&2 echo error: "%JAVA%" cannot start HexagonDiff, which needs Java 17 or later
exit /b 4
