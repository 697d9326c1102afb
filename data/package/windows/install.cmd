@echo off
rem Installs gegl-gpu for the current user. Paths may hold any letter, so each stands in quotes.
setlocal DisableDelayedExpansion
set "data=%LOCALAPPDATA%"
if defined XDG_DATA_HOME set "data=%XDG_DATA_HOME%"
set "plugins=%data%\gegl-0.4\plug-ins"
set "status=1"

if not exist "%~dp0gegl-0.4\plug-ins\gegl-gpu.dll" goto not_extracted
if /i "%PROCESSOR_ARCHITECTURE%"=="ARM64" goto wrong_processor

rem The module goes first: if GIMP holds the old one, all of the old installation stays.
if not exist "%plugins%" mkdir "%plugins%"
copy /b /y "%~dp0gegl-0.4\plug-ins\gegl-gpu.dll" "%plugins%\gegl-gpu.dll" >nul
if errorlevel 1 goto not_copied

rem The user's own kernels in gegl-gpu\kernels stay.
pushd "%data%" || goto not_copied
for %%f in (bin libexec locale examples example-kernels) do if exist gegl-gpu\%%f rmdir /s /q gegl-gpu\%%f
popd
set "failed="
pushd "%~dp0gegl-gpu" || goto not_extracted
for %%f in (bin libexec examples example-kernels) do call :copy_folder %%f
for /d %%f in (locale\*) do call :copy_folder %%f\LC_MESSAGES
popd
if defined failed goto not_copied

echo Filters: "%plugins%"
echo Command: "%data%\gegl-gpu\bin\gegl-gpu.exe"
echo Restart GIMP, and look under Filters, GPU.
set "status=0"
goto end

:copy_folder
rem Not xcopy, which under Wine takes no path with a space.
mkdir "%data%\gegl-gpu\%1" || set "failed=1"
if not defined failed copy /b /y "%1\*" "%data%\gegl-gpu\%1" >nul || set "failed=1"
exit /b

:not_extracted
echo The other files are missing. Extract the whole zip, and run install.cmd from the new folder.
goto end

:wrong_processor
echo These filters are for Intel and AMD processors. GIMP for ARM can't load them.
goto end

:not_copied
echo Can't write the files in "%data%". Close GIMP, and try again.

:end
pause
exit /b %status%
