@echo off
rem Removes what install.cmd made, and the cache of compiled programs. The user's own kernels stay.
setlocal DisableDelayedExpansion
set "data=%LOCALAPPDATA%"
if defined XDG_DATA_HOME set "data=%XDG_DATA_HOME%"
set "cache=%LOCALAPPDATA%\Microsoft\Windows\INetCache"
if defined XDG_CACHE_HOME set "cache=%XDG_CACHE_HOME%"
set "module=%data%\gegl-0.4\plug-ins\gegl-gpu.dll"
set "status=1"

if exist "%module%" del "%module%"
if exist "%module%" goto not_removed

pushd "%data%" || goto not_removed
for %%f in (bin libexec locale examples example-kernels) do if exist gegl-gpu\%%f rmdir /s /q gegl-gpu\%%f
rmdir gegl-gpu 2>nul
popd
if exist "%cache%\gegl-gpu" rmdir /s /q "%cache%\gegl-gpu"

echo Removed gegl-gpu from "%data%".
set "status=0"
goto end

:not_removed
echo Can't remove the files in "%data%". Close GIMP, and try again.

:end
pause
exit /b %status%
