import { themeQuartz } from 'ag-grid-community';
import './grid.css';

export const ROW_HEIGHT = 22;

export const editorTheme = themeQuartz.withParams({
  browserColorScheme: 'inherit',
  backgroundColor: 'var(--vscode-panel-background, var(--vscode-editor-background))',
  foregroundColor: 'var(--vscode-editor-foreground)',
  accentColor: 'var(--vscode-focusBorder)',
  borderColor: 'var(--line)',
  headerBackgroundColor: { ref: 'backgroundColor' },
  rowHoverColor: 'var(--vscode-list-hoverBackground)',
  rowBorder: { color: 'color-mix(in srgb, var(--line) 50%, transparent)' },
  columnBorder: { color: 'color-mix(in srgb, var(--line) 50%, transparent)' },
  headerColumnResizeHandleColor: 'var(--line)',
  headerColumnResizeHandleHeight: '100%',
  headerColumnResizeHandleWidth: 1,
  fontFamily: 'var(--vscode-editor-font-family)',
  fontSize: 12,
  dataFontSize: 12,
  headerFontSize: 12,
  cellHorizontalPadding: 8,
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});
