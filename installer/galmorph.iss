; Inno Setup's recipe. build_installer.py defines Version and Name.
[Setup]
AppId=GalMorph
AppName=GalMorph
AppVersion={#Version}
DefaultDirName={autopf}\GalMorph
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={app}\galmorph-window.exe
LicenseFile=..\LICENSE
OutputDir=..\dist
OutputBaseFilename={#Name}

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\galmorph\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\GalMorph"; Filename: "{app}\galmorph-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.fits\OpenWithProgids"; ValueType: string; ValueName: "GalMorph.FITS"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\GalMorph.FITS"; ValueType: string; ValueData: "FITS image"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\GalMorph.FITS\shell\open\command"; ValueType: string; ValueData: """{app}\galmorph-window.exe"" ""%1"""
