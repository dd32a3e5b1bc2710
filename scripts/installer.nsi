; The installer of dist/nirapp, for one user and without administrator rights.
; It removes only what it put there, so a lab's folder is safe even if it is the same one.
Unicode true
Target amd64-unicode
!include MUI2.nsh
!include WinVer.nsh
!include ..\build\version.nsh
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\nirapp"

Name "nirapp ${VERSION}"
OutFile ..\dist\nirapp-setup.exe
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\nirapp"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
SetCompressor /SOLID lzma

!define MUI_ICON ..\build\nirapp.ico
!define MUI_UNICON ..\build\nirapp.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\nirapp-window.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString Running ${LANG_ENGLISH} "nirapp is running. Close it, and try again."
LangString Running ${LANG_SIMPCHINESE} "nirapp 正在运行。请关闭后重试。"
LangString TooOld ${LANG_ENGLISH} "nirapp needs Windows 10 version 1809 or later."
LangString TooOld ${LANG_SIMPCHINESE} "nirapp 需要 Windows 10 1809 或更高版本。"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName nirapp
VIAddVersionKey /LANG=0 FileDescription "nirapp setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

; Windows lets nobody write to a program while it runs.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro RemovePrograms
  !insertmacro RequireClosed nirapp.exe
  !insertmacro RequireClosed nirapp-window.exe
  ${If} ${FileExists} "$INSTDIR\_internal\nirapp\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\nirapp.exe"
  Delete "$INSTDIR\nirapp-window.exe"
  Delete "$INSTDIR\third-party-notices.txt"
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemovePrograms
  SetOutPath $INSTDIR
  File /r ..\dist\nirapp\*
  File ..\build\third-party-notices.txt
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\nirapp.lnk" "$INSTDIR\nirapp-window.exe"
  CreateShortcut "$SMPROGRAMS\nirapp demo.lnk" "$INSTDIR\nirapp-window.exe" demo
  WriteRegStr HKCU "${ENTRY}" DisplayName nirapp
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\nirapp-window.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemovePrograms
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\nirapp.lnk"
  Delete "$SMPROGRAMS\nirapp demo.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
