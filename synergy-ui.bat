@echo off
rem Opens Synergy in the browser, on a double click. The first run sets it up.
title Synergy
call "%~dp0launcher.bat" ui %*
rem 130 is Ctrl-C. After a failure the window stays, so that its message can be read.
if "%errorlevel%"=="0" exit /b 0
if "%errorlevel%"=="130" exit /b 0
pause
exit /b 1
