<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>nirapp</name>
    <message>
      <source>The axis of {source} is '{label}', which is no wavelength or wavenumber.</source>
      <translation>{source} 的横轴是“{label}”，既非波长也非波数。</translation>
    </message>
    <message>
      <source>The axis label of {source}, '{label}', names both wavelengths and wavenumbers: its units may be swapped.</source>
      <translation>{source} 的横轴标签“{label}”同时含有波长和波数，单位可能标反了。</translation>
    </message>
    <message>
      <source>The axis of {source} has values of zero or less.</source>
      <translation>{source} 的横轴含有零或负值。</translation>
    </message>
    <message>
      <source>{source} is in cm⁻¹, and was converted to nm.</source>
      <translation>{source} 的单位是 cm⁻¹，已换算为 nm。</translation>
    </message>
    <message>
      <source>{source} has the wavelength {value:g} more than once.</source>
      <translation>{source} 中波长 {value:g} 重复出现。</translation>
    </message>
    <message>
      <source>The headings of {source} are counters, not wavelengths.</source>
      <translation>{source} 的表头是序号，不是波长。</translation>
    </message>
    <message>
      <source>{source} is not text in UTF-8, UTF-16, GB18030 or Windows-1252, nor a kind of file that nirapp reads.</source>
      <translation>{source} 不是 UTF-8、UTF-16、GB18030 或 Windows-1252 文本，也不是 nirapp 能读取的文件类型。</translation>
    </message>
    <message>
      <source>{source} cannot be read as a table at line {line}: {detail}.</source>
      <translation>{source} 第 {line} 行无法按表格读取：{detail}。</translation>
    </message>
    <message>
      <source>The {count} blocks of {source} differ in length, axis or quantity, so they are read one at a time.</source>
      <translation>{source} 的 {count} 个数据块在长度、横轴或光谱类型上不同，须逐个读取。</translation>
    </message>
    <message>
      <source>In {source} both the first row and the first column could be the wavelengths, so the samples may be in rows or in columns.</source>
      <translation>{source} 的首行和首列都可能是波长，样品可能按行排列，也可能按列排列。</translation>
    </message>
    <message>
      <source>{source} has no rows of data.</source>
      <translation>{source} 没有数据行。</translation>
    </message>
    <message>
      <source>{source} has more than one column of wavelengths. Keep one, or save each spectrum by itself.</source>
      <translation>{source} 有多列波长。请只保留一列，或将每条光谱单独保存。</translation>
    </message>
    <message>
      <source>Line {line} of {source} has {found} cells where its heading has {width}. The file may be cut short, or a cell may hold the separator.</source>
      <translation>{source} 第 {line} 行有 {found} 个单元格，而表头有 {width} 个。文件可能不完整，或某个单元格含有分隔符。</translation>
    </message>
    <message>
      <source>{path} is larger than the limit of {limit} MB.</source>
      <translation>{path} 超过 {limit} MB 的上限。</translation>
    </message>
    <message>
      <source>{source} has {rows:,} rows and {columns:,} columns. The limits are {max_rows:,} rows, {max_columns:,} columns and {max_cells:,} cells.</source>
      <translation>{source} 有 {rows:,} 行、{columns:,} 列。上限为 {max_rows:,} 行、{max_columns:,} 列、{max_cells:,} 个单元格。</translation>
    </message>
    <message>
      <source>{source} is cut short: it has {points} of its {promised:g} points.</source>
      <translation>{source} 不完整：应有 {promised:g} 个数据点，只有 {points} 个。</translation>
    </message>
    <message>
      <source>{source} is several files joined end to end. Import each by itself.</source>
      <translation>{source} 由多个文件首尾拼接而成。请分别导入。</translation>
    </message>
    <message>
      <source>The axis of {source} is in pixels. Save it from OceanView in wavelengths.</source>
      <translation>{source} 的横轴是像素。请在 OceanView 中按波长保存。</translation>
    </message>
    <message>
      <source>The spectra pasted into {source} are on different axes.</source>
      <translation>粘贴到 {source} 中的光谱横轴不一致。</translation>
    </message>
    <message>
      <source>In {source}, each run's first row must hold its starting weight, which is the highest.</source>
      <translation>{source} 中，每次试验的首行必须是初始质量，即最大值。</translation>
    </message>
    <message>
      <source>In {source}, sample {sample} names no photograph.</source>
      <translation>{source} 中，样品 {sample} 未指定照片。</translation>
    </message>
    <message>
      <source>Photographs need scikit-image. Install it into nirapp's environment: pip install scikit-image</source>
      <translation>处理照片需要 scikit-image。请在 nirapp 的环境中安装：pip install scikit-image</translation>
    </message>
    <message>
      <source>{source} has no sheet '{sheet}'. Its sheets: {sheets}.</source>
      <translation>{source} 没有工作表“{sheet}”。现有工作表：{sheets}。</translation>
    </message>
    <message>
      <source>{source} has several sheets that could be meant.</source>
      <translation>{source} 有多个工作表，无法确定用哪一个。</translation>
    </message>
    <message>
      <source>{source} is not a kind of file that nirapp reads.</source>
      <translation>{source} 不是 nirapp 能读取的文件类型。</translation>
    </message>
    <message>
      <source>{source} has weights besides wet, dry and tare ({headings}), so its moisture is not computed. Head the dish's weight 'tare' and the last weighing 'dry weight', and remove the rest.</source>
      <translation>{source} 除湿重、干重和皮重外还有其他质量（{headings}），因此未计算含水率。请将称量皿质量的表头写为“tare”，最后一次称量写为“dry weight”，并删除其余各列。</translation>
    </message>
    <message>
      <source>In {source}, the dry weight of {samples} is above the wet one or not above the dish's.</source>
      <translation>{source} 中，{samples} 的干重大于湿重，或不大于皿重。</translation>
    </message>
    <message>
      <source>In {source}, some moistures are 1 or less ({samples}) and others are not, so they may be percentages or fractions. Mend them if they are mixed.</source>
      <translation>{source} 中，部分含水率不大于 1（{samples}），其余大于 1，可能是百分数，也可能是小数。如有混用，请更正。</translation>
    </message>
    <message>
      <source>In {source}, the moisture of {samples} is not between 0 and 100 %.</source>
      <translation>{source} 中，{samples} 的含水率不在 0 至 100 % 之间。</translation>
    </message>
    <message>
      <source>In {source}, the columns {headings} all hold the same thing. Keep or rename one.</source>
      <translation>{source} 中，{headings} 各列表示同一内容。请只保留一列，或重命名。</translation>
    </message>
    <message>
      <source>The moistures in {source} were read as fractions: 0.245 is 24.5 %.</source>
      <translation>{source} 中的含水率已按小数读取：0.245 即 24.5 %。</translation>
    </message>
    <message>
      <source>{source} looks like {kind}, but is damaged, cut short or of a variant that cannot be read ({detail}).</source>
      <translation>{source} 像是 {kind}，但已损坏、不完整或属于无法读取的变体（{detail}）。</translation>
    </message>
    <message>
      <source>Line {line} of {source} has '{cell}' at wavelength {heading}, which is not a number.</source>
      <translation>{source} 第 {line} 行在波长 {heading} 处的“{cell}”不是数字。</translation>
    </message>
    <message>
      <source>In line {line} of {source}, the comma in '{cell}' could mark decimals or thousands, so the decimal mark may be a point or a comma.</source>
      <translation>{source} 第 {line} 行“{cell}”中的逗号可能是小数点，也可能是千位分隔符，无法确定小数点是点还是逗号。</translation>
    </message>
    <message>
      <source>The rows of {source} differ in quantity ({quantities}). Save each kind by itself.</source>
      <translation>{source} 各行的光谱类型不同（{quantities}）。请按类型分别保存。</translation>
    </message>
    <message>
      <source>{source} has more than one column headed '{name}'.</source>
      <translation>{source} 有多列表头为“{name}”。</translation>
    </message>
    <message>
      <source>Rows without an id were kept as samples of their own: {rows}.</source>
      <translation>没有编号的行已各自作为独立样品保留：{rows}。</translation>
    </message>
    <message>
      <source>Summary rows were left out: {rows}.</source>
      <translation>已略去汇总行：{rows}。</translation>
    </message>
    <message>
      <source>Line {line} of {source} is a second heading with other wavelengths. Save each table by itself.</source>
      <translation>{source} 第 {line} 行是另一个表头，且波长不同。请将每张表单独保存。</translation>
    </message>
    <message>
      <source>{source} has no row of wavelengths above its spectra.</source>
      <translation>{source} 的光谱上方没有波长行。</translation>
    </message>
    <message>
      <source>{source} has the old SPC header, which cannot be read. Save it again as a new SPC file.</source>
      <translation>{source} 使用旧版 SPC 文件头，无法读取。请另存为新版 SPC 文件。</translation>
    </message>
    <message>
      <source>In {source}, the formulas in {cells} have no saved result. Open the file in a spreadsheet program and save it again.</source>
      <translation>{source} 中，{cells} 的公式没有已保存的结果。请用电子表格软件打开后重新保存。</translation>
    </message>
    <message>
      <source>This table is too large for Excel. Save it as CSV.</source>
      <translation>此表超出 Excel 的容量。请保存为 CSV。</translation>
    </message>
    <message>
      <source>optional</source>
      <translation>选填</translation>
    </message>
    <message>
      <source>Fruit °C</source>
      <translation>果温 °C</translation>
    </message>
    <message>
      <source>This fruit</source>
      <translation>本颗果</translation>
    </message>
    <message>
      <source>Acquisition</source>
      <translation>采集参数</translation>
    </message>
    <message>
      <source>Integration</source>
      <translation>积分时间</translation>
    </message>
    <message>
      <source>Scans</source>
      <translation>扫描次数</translation>
    </message>
    <message>
      <source>Boxcar</source>
      <translation>平滑宽度</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>测点</translation>
    </message>
    <message>
      <source>Renew after</source>
      <translation>参比有效期</translation>
    </message>
    <message>
      <source>The calibration's settings rule.</source>
      <translation>以校正模型的设置为准。</translation>
    </message>
    <message>
      <source>Automatic exposure</source>
      <translation>自动曝光</translation>
    </message>
    <message>
      <source>New dark</source>
      <translation>重采暗背景</translation>
    </message>
    <message>
      <source>New reference</source>
      <translation>重采白板参比</translation>
    </message>
    <message>
      <source>Type or scan an id. Blank ids count up.</source>
      <translation>输入或扫描编号。留空则自动递增。</translation>
    </message>
    <message>
      <source>for this fruit</source>
      <translation>用于本颗果</translation>
    </message>
    <message>
      <source>&amp;Id</source>
      <translation>编号(&amp;I)</translation>
    </message>
    <message>
      <source>&amp;Lot</source>
      <translation>批次(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Operator</source>
      <translation>操作员(&amp;O)</translation>
    </message>
    <message>
      <source>Va&amp;riety</source>
      <translation>品种(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Notes</source>
      <translation>备注(&amp;N)</translation>
    </message>
    <message>
      <source>How long each scan collects light.</source>
      <translation>每次扫描采集光的时长。</translation>
    </message>
    <message>
      <source>How long a dark and reference last.</source>
      <translation>暗背景和白板参比的有效时长。</translation>
    </message>
    <message>
      <source>Scans averaged for each reading.</source>
      <translation>每次读数取平均的扫描次数。</translation>
    </message>
    <message>
      <source>Pixels averaged on each side: 3 means 7.</source>
      <translation>每侧参与平均的像素数：3 表示共 7 个。</translation>
    </message>
    <message>
      <source>Readings around each fruit's equator.</source>
      <translation>沿每颗果赤道一周的读数次数。</translation>
    </message>
    <message>
      <source>Redo point</source>
      <translation>重测此点</translation>
    </message>
    <message>
      <source>Undo fruit</source>
      <translation>撤销此果</translation>
    </message>
    <message>
      <source>Exposure</source>
      <translation>曝光</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>暗背景</translation>
    </message>
    <message>
      <source>Reference</source>
      <translation>白板参比</translation>
    </message>
    <message>
      <source>Not stored</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>Not connected</source>
      <translation>未连接</translation>
    </message>
    <message>
      <source>Plug the spectrometer in and switch the lamp on.</source>
      <translation>请接好光谱仪并打开光源。</translation>
    </message>
    <message>
      <source>Point {point} of {points}</source>
      <translation>第 {point} 点，共 {points} 点</translation>
    </message>
    <message>
      <source>Points kept of this fruit: {count}.</source>
      <translation>本颗果已保留的测点：{count} 个。</translation>
    </message>
    <message>
      <source>Saturation</source>
      <translation>饱和</translation>
    </message>
    <message>
      <source>Simulated live spectrum</source>
      <translation>模拟实时光谱</translation>
    </message>
    <message>
      <source>Live spectrum</source>
      <translation>实时光谱</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>计数</translation>
    </message>
    <message>
      <source>Reflectance</source>
      <translation>反射率</translation>
    </message>
    <message>
      <source>Absorbance</source>
      <translation>吸光度</translation>
    </message>
    <message>
      <source>Reflectance and absorbance need a dark and a reference.</source>
      <translation>反射率和吸光度需要先采集暗背景和白板参比。</translation>
    </message>
    <message>
      <source>Live</source>
      <translation>实时</translation>
    </message>
    <message>
      <source>Detector {degrees:.1f} °C</source>
      <translation>探测器 {degrees:.1f} °C</translation>
    </message>
    <message>
      <source>One archive from which another installation reproduces every number</source>
      <translation>一个归档文件，可在另一台电脑上复现全部数值</translation>
    </message>
    <message>
      <source>Lower limit</source>
      <translation>下限</translation>
    </message>
    <message>
      <source>lower</source>
      <translation>下限</translation>
    </message>
    <message>
      <source>Upper limit</source>
      <translation>上限</translation>
    </message>
    <message>
      <source>upper</source>
      <translation>上限</translation>
    </message>
    <message>
      <source>Certificate…</source>
      <translation>检验证书…</translation>
    </message>
    <message>
      <source>Dispute file…</source>
      <translation>争议复核文件…</translation>
    </message>
    <message>
      <source>A lot's mean needs a calibration and a session.</source>
      <translation>批次均值需要校正模型和测量记录。</translation>
    </message>
    <message>
      <source>Limits</source>
      <translation>限值</translation>
    </message>
    <message>
      <source>Shared error unknown: the whole error is allowed for.</source>
      <translation>批内共有误差未知：已按全部误差计入。</translation>
    </message>
    <message>
      <source>Lot</source>
      <translation>批次</translation>
    </message>
    <message>
      <source>A decision needs {count} accepted fruit.</source>
      <translation>至少需要 {count} 颗有效果实才能判定。</translation>
    </message>
    <message>
      <source>The fruit under way is not stored. Quit anyway?</source>
      <translation>正在测量的果实尚未保存。仍要退出吗？</translation>
    </message>
    <message>
      <source>No fruit yet. Press Space to take the next step.</source>
      <translation>尚无果实。按空格键进行下一步。</translation>
    </message>
    <message>
      <source>Fruit</source>
      <translation>果实</translation>
    </message>
    <message>
      <source>Working…</source>
      <translation>正在处理…</translation>
    </message>
    <message>
      <source>Stored</source>
      <translation>已保存</translation>
    </message>
    <message>
      <source>Load a calibration</source>
      <translation>加载校正模型</translation>
    </message>
    <message>
      <source>A certificate is for a lot. Enter its name first.</source>
      <translation>检验证书按批次签发。请先输入批次名称。</translation>
    </message>
    <message>
      <source>Save the dispute file</source>
      <translation>保存争议复核文件</translation>
    </message>
    <message>
      <source>Save the certificate</source>
      <translation>保存检验证书</translation>
    </message>
    <message>
      <source>Press Enter, then Space</source>
      <translation>先按回车键，再按空格键</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>编号</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>95 % interval</source>
      <translation>95 % 区间</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
    <message>
      <source>Undo the stored fruit {sample}?</source>
      <translation>撤销已保存的果实 {sample}？</translation>
    </message>
    <message>
      <source>Take reading (Space)</source>
      <translation>采集（空格）</translation>
    </message>
    <message>
      <source>Connect (Space)</source>
      <translation>连接（空格）</translation>
    </message>
    <message>
      <source>Provisional, not stored: about {value}</source>
      <translation>暂定值，未保存：约 {value}</translation>
    </message>
    <message>
      <source>Fruit ({count})</source>
      <translation>果实（{count}）</translation>
    </message>
    <message>
      <source>Weigh for the oven…</source>
      <translation>烘箱称量…</translation>
    </message>
    <message>
      <source>The result appears here.</source>
      <translation>结果将显示在这里。</translation>
    </message>
    <message>
      <source>Previous fruit</source>
      <translation>上一颗果</translation>
    </message>
    <message>
      <source>With a calibration loaded, its moisture shows here.</source>
      <translation>加载校正模型后，这里将显示含水率。</translation>
    </message>
    <message>
      <source>{name}, 95 % interval {interval}</source>
      <translation>{name}，95 % 区间 {interval}</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>SIMULATED</source>
      <translation>模拟</translation>
    </message>
    <message>
      <source>Look for spectrometers</source>
      <translation>查找光谱仪</translation>
    </message>
    <message>
      <source>The connected spectrometer</source>
      <translation>已连接的光谱仪</translation>
    </message>
    <message>
      <source>Simulated spectrometer</source>
      <translation>模拟光谱仪</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>None: spectra are only stored</source>
      <translation>无：仅保存光谱</translation>
    </message>
    <message>
      <source>Calibration…</source>
      <translation>校正模型…</translation>
    </message>
    <message>
      <source>Session: {name}</source>
      <translation>测量记录：{name}</translation>
    </message>
    <message>
      <source>The bench stopped on an error. Reconnect.</source>
      <translation>测量台因出错而停止。请重新连接。</translation>
    </message>
    <message>
      <source>Choose a folder</source>
      <translation>选择文件夹</translation>
    </message>
    <message>
      <source>Saved as {path}.</source>
      <translation>已保存为 {path}。</translation>
    </message>
    <message>
      <source>{path} already exists. Replace it?</source>
      <translation>{path} 已存在。要替换吗？</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>About {seconds:.0f} s left</source>
      <translation>约剩 {seconds:.0f} s</translation>
    </message>
    <message>
      <source>Pick the best</source>
      <translation>自动择优</translation>
    </message>
    <message>
      <source>No adjustment</source>
      <translation>不调整</translation>
    </message>
    <message>
      <source>Bias</source>
      <translation>偏差</translation>
    </message>
    <message>
      <source>Slope and bias</source>
      <translation>斜率和偏差</translation>
    </message>
    <message>
      <source>Standardise the spectra (PDS)</source>
      <translation>光谱标准化（PDS）</translation>
    </message>
    <message>
      <source>Refit with the new samples</source>
      <translation>加入新样品重新拟合</translation>
    </message>
    <message>
      <source>The same samples on the first instrument, if they are not in the calibration.</source>
      <translation>同一组样品在主机上的光谱（若不在校正模型中）。</translation>
    </message>
    <message>
      <source>New harvest: measure 50 fruit or more and choose that session. You are told which 20 to oven; once their values are in, choose it again.

Second instrument: measure 20 of the calibration's samples on it, under the same ids, and choose those.</source>
      <translation>新产季：测量至少 50 颗果并选择该测量记录。软件会指出应烘干哪 20 颗；录入参考值后，再次选择该记录。

第二台仪器：用它测量校正模型中的 20 个样品，编号保持不变，然后选择这些数据。</translation>
    </message>
    <message>
      <source>Save the new version…</source>
      <translation>保存新版本…</translation>
    </message>
    <message>
      <source>First instrument…</source>
      <translation>主机数据…</translation>
    </message>
    <message>
      <source>First instrument</source>
      <translation>主机数据</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Oven these {count} fruit, then choose this session again.</source>
      <translation>请烘干这 {count} 颗果，然后再次选择此测量记录。</translation>
    </message>
    <message>
      <source>Send to the oven</source>
      <translation>送入烘箱</translation>
    </message>
    <message>
      <source>Save the new version</source>
      <translation>保存新版本</translation>
    </message>
    <message>
      <source>You need the white tile and a stable check sample.</source>
      <translation>需要白板和一个稳定的核查样品。</translation>
    </message>
    <message>
      <source>Take reading</source>
      <translation>采集</translation>
    </message>
    <message>
      <source>Start the check</source>
      <translation>开始核查</translation>
    </message>
    <message>
      <source>Noise (ppm)</source>
      <translation>噪声（ppm）</translation>
    </message>
    <message>
      <source>Drift (%)</source>
      <translation>漂移（%）</translation>
    </message>
    <message>
      <source>Lamp level (counts)</source>
      <translation>光源强度（计数）</translation>
    </message>
    <message>
      <source>Dead pixels</source>
      <translation>坏像素</translation>
    </message>
    <message>
      <source>Wavelength shift (nm)</source>
      <translation>波长偏移（nm）</translation>
    </message>
    <message>
      <source>Criterion</source>
      <translation>检验项目</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Lamp level</source>
      <translation>光源强度</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>检查</translation>
    </message>
    <message>
      <source>% of the first</source>
      <translation>相对首次的 %</translation>
    </message>
    <message>
      <source>Record this for today: {change}? The next instrument check becomes the new baseline.</source>
      <translation>是否记录今天的变更：{change}？下一次仪器核查将成为新的基准。</translation>
    </message>
    <message>
      <source>Oven values of fruit that this calibration predicted appear here by themselves.</source>
      <translation>经此校正模型预测的果实，其烘箱参考值会自动显示在这里。</translation>
    </message>
    <message>
      <source>Acknowledge the alarm…</source>
      <translation>确认报警…</translation>
    </message>
    <message>
      <source>Add sessions…</source>
      <translation>添加测量记录…</translation>
    </message>
    <message>
      <source>Add sessions</source>
      <translation>添加测量记录</translation>
    </message>
    <message>
      <source>Mark a change</source>
      <translation>标记变更</translation>
    </message>
    <message>
      <source>Acknowledge the alarm</source>
      <translation>确认报警</translation>
    </message>
    <message>
      <source>What was done</source>
      <translation>已采取的措施</translation>
    </message>
    <message>
      <source>Calibrations that you build, load or add are listed here.</source>
      <translation>建立、加载或添加的校正模型会列在这里。</translation>
    </message>
    <message>
      <source>Use at the bench</source>
      <translation>用于测量台</translation>
    </message>
    <message>
      <source>Add a file…</source>
      <translation>添加文件…</translation>
    </message>
    <message>
      <source>Calibrations</source>
      <translation>校正模型</translation>
    </message>
    <message>
      <source>Instrument check</source>
      <translation>仪器核查</translation>
    </message>
    <message>
      <source>Tolerance</source>
      <translation>允差</translation>
    </message>
    <message>
      <source>Validate</source>
      <translation>验证</translation>
    </message>
    <message>
      <source>Monitor</source>
      <translation>监控</translation>
    </message>
    <message>
      <source>Adjust</source>
      <translation>调整</translation>
    </message>
    <message>
      <source>Predict</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Made</source>
      <translation>建立时间</translation>
    </message>
    <message>
      <source>Last validation</source>
      <translation>最近验证</translation>
    </message>
    <message>
      <source>Calibration version</source>
      <translation>校正模型版本</translation>
    </message>
    <message>
      <source>In use at the bench</source>
      <translation>测量台正在使用</translation>
    </message>
    <message>
      <source>Add a calibration</source>
      <translation>添加校正模型</translation>
    </message>
    <message>
      <source>Made from {parent} by {method}</source>
      <translation>由 {parent} 经 {method} 得到</translation>
    </message>
    <message>
      <source>New samples</source>
      <translation>新样品</translation>
    </message>
    <message>
      <source>Attach a sheet…</source>
      <translation>关联参考值表…</translation>
    </message>
    <message>
      <source>Sessions or files…</source>
      <translation>测量记录或文件…</translation>
    </message>
    <message>
      <source>A folder…</source>
      <translation>文件夹…</translation>
    </message>
    <message>
      <source>Attach reference values</source>
      <translation>关联参考值</translation>
    </message>
    <message>
      <source>Results appear here.</source>
      <translation>结果将显示在这里。</translation>
    </message>
    <message>
      <source>Watch a folder…</source>
      <translation>监视文件夹…</translation>
    </message>
    <message>
      <source>From files…</source>
      <translation>从文件…</translation>
    </message>
    <message>
      <source>Photographs, in order</source>
      <translation>照片（按顺序）</translation>
    </message>
    <message>
      <source>Stop watching</source>
      <translation>停止监视</translation>
    </message>
    <message>
      <source>Sample</source>
      <translation>样品</translation>
    </message>
    <message>
      <source>Drying curve</source>
      <translation>干燥曲线</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Report…</source>
      <translation>报告…</translation>
    </message>
    <message>
      <source>Choose 20 or more new samples that have reference values.</source>
      <translation>请选择至少 20 个有参考值的新样品。</translation>
    </message>
    <message>
      <source>your limit on RMSEP</source>
      <translation>可接受的 RMSEP 上限</translation>
    </message>
    <message>
      <source>Save the report</source>
      <translation>保存报告</translation>
    </message>
    <message>
      <source>What counts as leaf in {name}</source>
      <translation>{name} 中被识别为叶片的区域</translation>
    </message>
    <message>
      <source>The collection</source>
      <translation>样品积累</translation>
    </message>
    <message>
      <source>Wanted range</source>
      <translation>目标范围</translation>
    </message>
    <message>
      <source>Wanted</source>
      <translation>目标数</translation>
    </message>
    <message>
      <source>The range must rise, between 0 and 100 %.</source>
      <translation>范围须由小到大，且在 0 至 100 % 之间。</translation>
    </message>
    <message>
      <source>Wanted range (%)</source>
      <translation>目标范围（%）</translation>
    </message>
    <message>
      <source>Oven values</source>
      <translation>烘箱参考值</translation>
    </message>
    <message>
      <source>Moisture (%)</source>
      <translation>含水率（%）</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>参考值个数</translation>
    </message>
    <message>
      <source>Still lacking: {ranges}</source>
      <translation>尚缺：{ranges}</translation>
    </message>
    <message>
      <source>The range is covered.</source>
      <translation>该范围已覆盖。</translation>
    </message>
    <message>
      <source>Its fruit was undone or excluded, so the value is not used. If the fruit was measured again, take the dish back and enter its weights anew.</source>
      <translation>其果实已撤销或剔除，因此该值不会被使用。若该果实已重新测量，请撤回此称量皿并重新录入质量。</translation>
    </message>
    <message>
      <source>These weights give a moisture far from the wanted range. Check them.</source>
      <translation>这些质量算出的含水率远离目标范围，请核对。</translation>
    </message>
    <message>
      <source>Separate several ids by commas for fruit that share one dish.</source>
      <translation>多颗果共用一个称量皿时，编号用逗号分隔。</translation>
    </message>
    <message>
      <source>Nothing is in the oven. After scanning a fruit, weigh it wet.</source>
      <translation>烘箱中没有样品。扫描果实后，请称其湿重。</translation>
    </message>
    <message>
      <source>Dry weight</source>
      <translation>干重</translation>
    </message>
    <message>
      <source>None.</source>
      <translation>无。</translation>
    </message>
    <message>
      <source>Weigh wet…</source>
      <translation>称湿重…</translation>
    </message>
    <message>
      <source>Dishes</source>
      <translation>称量皿</translation>
    </message>
    <message>
      <source>Dish</source>
      <translation>皿号</translation>
    </message>
    <message>
      <source>Session</source>
      <translation>测量记录</translation>
    </message>
    <message>
      <source>Empty (g)</source>
      <translation>空皿（g）</translation>
    </message>
    <message>
      <source>Wet (g)</source>
      <translation>湿重（g）</translation>
    </message>
    <message>
      <source>Take back the last weighing of dish {dish}? Its weights are {weights} g.</source>
      <translation>是否撤回称量皿 {dish} 的上一次称量？其各次质量为 {weights} g。</translation>
    </message>
    <message>
      <source>Empty dish</source>
      <translation>空皿质量</translation>
    </message>
    <message>
      <source>Wet weight</source>
      <translation>湿重</translation>
    </message>
    <message>
      <source>Dry with dish (g)</source>
      <translation>干样加皿（g）</translation>
    </message>
    <message>
      <source>Record</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>Take back</source>
      <translation>撤回</translation>
    </message>
    <message>
      <source>Clear finished sessions</source>
      <translation>清除已完成的记录</translation>
    </message>
    <message>
      <source>Dry (g)</source>
      <translation>干重（g）</translation>
    </message>
    <message>
      <source>State</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Its fruit was undone or excluded</source>
      <translation>其果实已撤销或剔除</translation>
    </message>
    <message>
      <source>Dry again and weigh</source>
      <translation>再次烘干并称量</translation>
    </message>
    <message>
      <source>Waiting for a dry weight</source>
      <translation>等待干重</translation>
    </message>
    <message>
      <source>{value:.2f} % moisture</source>
      <translation>含水率 {value:.2f} %</translation>
    </message>
    <message>
      <source>Measure a fruit first, or add its session.</source>
      <translation>请先测量果实，或添加其测量记录。</translation>
    </message>
    <message>
      <source>{samples} is in dish {dish}.</source>
      <translation>{samples} 已放入称量皿 {dish}。</translation>
    </message>
    <message>
      <source>Empty dish (g)</source>
      <translation>空皿（g）</translation>
    </message>
    <message>
      <source>Wet with dish (g)</source>
      <translation>湿样加皿（g）</translation>
    </message>
    <message>
      <source>Withdraw this dish's last weighing</source>
      <translation>撤回此称量皿的上一次称量</translation>
    </message>
    <message>
      <source>Rejected fruit, worth an oven value</source>
      <translation>被拒判的果实，建议测烘箱参考值</translation>
    </message>
    <message>
      <source>check the weights</source>
      <translation>请核对质量</translation>
    </message>
    <message>
      <source>Weigh for the oven</source>
      <translation>烘箱称量</translation>
    </message>
    <message>
      <source>Right-click to export this plot. Scroll to zoom, drag to pan.</source>
      <translation>右键导出此图。滚轮缩放，拖动平移。</translation>
    </message>
    <message>
      <source>Show all</source>
      <translation>显示全部</translation>
    </message>
    <message>
      <source>Export the plot</source>
      <translation>导出图形</translation>
    </message>
    <message>
      <source>Export as {kind}…</source>
      <translation>导出为 {kind}…</translation>
    </message>
    <message>
      <source>At the time</source>
      <translation>当时结果</translation>
    </message>
    <message>
      <source>Excluded</source>
      <translation>已剔除</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Predicted</source>
      <translation>预测值</translation>
    </message>
    <message>
      <source>Operator</source>
      <translation>操作员</translation>
    </message>
    <message>
      <source>Variety</source>
      <translation>品种</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Rejected</source>
      <translation>拒判</translation>
    </message>
    <message>
      <source>Oddness</source>
      <translation>异常度</translation>
    </message>
    <message>
      <source>Reference level</source>
      <translation>白板光强</translation>
    </message>
    <message>
      <source>Oven checks</source>
      <translation>烘箱核查数</translation>
    </message>
    <message>
      <source>Predicted − reference</source>
      <translation>预测值 − 参考值</translation>
    </message>
    <message>
      <source>Correct the id</source>
      <translation>更正编号</translation>
    </message>
    <message>
      <source>Correct a reference value</source>
      <translation>更正参考值</translation>
    </message>
    <message>
      <source>Exclude or include</source>
      <translation>剔除或恢复</translation>
    </message>
    <message>
      <source>blank withdraws it</source>
      <translation>留空则撤回</translation>
    </message>
    <message>
      <source>What</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>New: {name}</source>
      <translation>新的{name}</translation>
    </message>
    <message>
      <source>Include {what} again</source>
      <translation>恢复 {what}</translation>
    </message>
    <message>
      <source>Exclude {what}</source>
      <translation>剔除 {what}</translation>
    </message>
    <message>
      <source>Point {number}</source>
      <translation>测点 {number}</translation>
    </message>
    <message>
      <source>No fruit matches the filter. A test starts with a heading, as in lot=L4.</source>
      <translation>没有符合筛选条件的果实。条件以列名开头，如 批次=L4。</translation>
    </message>
    <message>
      <source>Open or drop sessions, files or folders. Looking never changes a file.</source>
      <translation>打开或拖入测量记录、文件或文件夹。查看不会改动文件。</translation>
    </message>
    <message>
      <source>undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>merged</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>dried</source>
      <translation>烘干完成</translation>
    </message>
    <message>
      <source>taken back</source>
      <translation>已撤回</translation>
    </message>
    <message>
      <source>undone at the bench</source>
      <translation>在测量台撤销</translation>
    </message>
    <message>
      <source>{fruit} fruit and {values} values from {files}</source>
      <translation>来自 {files} 的 {fruit} 颗果实和 {values} 个参考值</translation>
    </message>
    <message>
      <source>Who</source>
      <translation>修改人</translation>
    </message>
    <message>
      <source>Old</source>
      <translation>原值</translation>
    </message>
    <message>
      <source>New</source>
      <translation>新值</translation>
    </message>
    <message>
      <source>Reference value</source>
      <translation>参考值</translation>
    </message>
    <message>
      <source>Certificate</source>
      <translation>检验证书</translation>
    </message>
    <message>
      <source>Merge</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>{what}: exclusion</source>
      <translation>{what}：剔除</translation>
    </message>
    <message>
      <source>The last change was undone.</source>
      <translation>已撤销上一次更改。</translation>
    </message>
    <message>
      <source>The change is in the log. Ctrl+Z undoes it.</source>
      <translation>更改已记入日志。按 Ctrl+Z 可撤销。</translation>
    </message>
    <message>
      <source>Finding outliers…</source>
      <translation>正在查找异常样品…</translation>
    </message>
    <message>
      <source>No session is open at the bench.</source>
      <translation>测量台没有打开的测量记录。</translation>
    </message>
    <message>
      <source>Open a session or some files first.</source>
      <translation>请先打开测量记录或文件。</translation>
    </message>
    <message>
      <source>Save this as a session first, so that changes are logged.</source>
      <translation>请先另存为测量记录，以便记下修改。</translation>
    </message>
    <message>
      <source>The table shows no fruit that could be exported.</source>
      <translation>表中没有可导出的果实。</translation>
    </message>
    <message>
      <source>{count} of {total} fruit were saved as {path}.</source>
      <translation>已将 {total} 颗果实中的 {count} 颗保存为 {path}。</translation>
    </message>
    <message>
      <source>Select a fruit in the table first.</source>
      <translation>请先在表中选择一颗果。</translation>
    </message>
    <message>
      <source>There is no correction to undo.</source>
      <translation>没有可撤销的更正。</translation>
    </message>
    <message>
      <source>Filter (Ctrl+F): any text, or lot=L4 verdict=ok</source>
      <translation>筛选（Ctrl+F）：任意文字，或 批次=L4 含水率&gt;26</translation>
    </message>
    <message>
      <source>&amp;Open</source>
      <translation>打开(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Session</source>
      <translation>测量记录(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Correct</source>
      <translation>更正(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Predict</source>
      <translation>预测(&amp;P)</translation>
    </message>
    <message>
      <source>not saved</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>Save as a new session</source>
      <translation>另存为新测量记录</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Send these to the oven, in this order: {ids}.</source>
      <translation>请按以下顺序送入烘箱：{ids}。</translation>
    </message>
    <message>
      <source>The session at the bench</source>
      <translation>测量台当前的测量记录</translation>
    </message>
    <message>
      <source>Save as a new session…</source>
      <translation>另存为新测量记录…</translation>
    </message>
    <message>
      <source>Import spectra into it…</source>
      <translation>向其中导入光谱…</translation>
    </message>
    <message>
      <source>Import reference values…</source>
      <translation>导入参考值…</translation>
    </message>
    <message>
      <source>Export spectra…</source>
      <translation>导出光谱…</translation>
    </message>
    <message>
      <source>Export the table…</source>
      <translation>导出表格…</translation>
    </message>
    <message>
      <source>Id or lot…</source>
      <translation>编号或批次…</translation>
    </message>
    <message>
      <source>Reference value…</source>
      <translation>参考值…</translation>
    </message>
    <message>
      <source>Exclude or include…</source>
      <translation>剔除或恢复…</translation>
    </message>
    <message>
      <source>Apply a calibration…</source>
      <translation>应用校正模型…</translation>
    </message>
    <message>
      <source>Suggest fruit for the oven</source>
      <translation>推荐送烘果实</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Apply a calibration</source>
      <translation>应用校正模型</translation>
    </message>
    <message>
      <source>Is this read correctly?</source>
      <translation>读取是否正确？</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>not stated</source>
      <translation>未注明</translation>
    </message>
    <message>
      <source>The spectra are</source>
      <translation>光谱类型</translation>
    </message>
    <message>
      <source>Spectra</source>
      <translation>光谱</translation>
    </message>
    <message>
      <source>Up to 10,000 spectra</source>
      <translation>最多 10,000 条光谱</translation>
    </message>
    <message>
      <source>Nothing has been changed.</source>
      <translation>尚无任何修改。</translation>
    </message>
    <message>
      <source>Scores</source>
      <translation>得分</translation>
    </message>
    <message>
      <source>Lots</source>
      <translation>各批次</translation>
    </message>
    <message>
      <source>Trend</source>
      <translation>趋势</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Tile</source>
      <translation>白板</translation>
    </message>
    <message>
      <source>Log</source>
      <translation>日志</translation>
    </message>
    <message>
      <source>Colour</source>
      <translation>着色</translation>
    </message>
    <message>
      <source>no pretreatment</source>
      <translation>无预处理</translation>
    </message>
    <message>
      <source>Scores appear once six usable spectra are read</source>
      <translation>读入 6 条可用光谱后显示得分</translation>
    </message>
    <message>
      <source>Select a fruit to see its points</source>
      <translation>选择一颗果实以查看其测点</translation>
    </message>
    <message>
      <source>{name}: enter a number, not '{text}'.</source>
      <translation>{name}：请输入数字，而不是“{text}”。</translation>
    </message>
    <message>
      <source>At the bench
Space: the next step
Enter: press the button that has the focus
Any letter or digit: start the fruit's id
Ctrl+R: redo the last point
Ctrl+Z: undo the fruit
Ctrl+D, Ctrl+T: a new dark, a new reference
Ctrl+W: weigh for the oven

Everywhere
Ctrl+1 to Ctrl+5: the pages
Menu key on a plot: export it</source>
      <translation>测量台
空格：下一步
回车：按下当前焦点所在的按钮
任意字母或数字：开始输入果实编号
Ctrl+R：重测上一个测点
Ctrl+Z：撤销此果
Ctrl+D、Ctrl+T：重采暗背景、重采白板参比
Ctrl+W：烘箱称量

所有页面
Ctrl+1 至 Ctrl+5：切换页面
在图上按菜单键：导出图形</translation>
    </message>
    <message>
      <source>nirapp {version}, under the MIT licence.</source>
      <translation>nirapp {version}，采用 MIT 许可证。</translation>
    </message>
    <message>
      <source>Bench</source>
      <translation>测量台</translation>
    </message>
    <message>
      <source>Oven</source>
      <translation>烘箱</translation>
    </message>
    <message>
      <source>Calibrate</source>
      <translation>建模</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Maintain</source>
      <translation>维护</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation>打开(&amp;O)…</translation>
    </message>
    <message>
      <source>Open &amp;recent</source>
      <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;New session…</source>
      <translation>新建测量记录(&amp;N)…</translation>
    </message>
    <message>
      <source>&amp;Continue a session at the bench…</source>
      <translation>在测量台继续测量记录(&amp;C)…</translation>
    </message>
    <message>
      <source>&amp;Load a calibration…</source>
      <translation>加载校正模型(&amp;L)…</translation>
    </message>
    <message>
      <source>&amp;Unload the calibration</source>
      <translation>卸载校正模型(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>Follow the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Keys</source>
      <translation>快捷键(&amp;K)</translation>
    </message>
    <message>
      <source>Open the &amp;log</source>
      <translation>打开日志(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;About</source>
      <translation>关于(&amp;A)</translation>
    </message>
    <message>
      <source>Light theme</source>
      <translation>浅色主题</translation>
    </message>
    <message>
      <source>Dark theme</source>
      <translation>深色主题</translation>
    </message>
    <message>
      <source>&amp;Theme</source>
      <translation>主题(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Language</source>
      <translation>语言(&amp;L)</translation>
    </message>
    <message>
      <source>Spectrometer &amp;driver</source>
      <translation>光谱仪驱动(&amp;D)</translation>
    </message>
    <message>
      <source>The log is in {path}.</source>
      <translation>日志位于 {path}。</translation>
    </message>
    <message>
      <source>Continue a session</source>
      <translation>继续测量记录</translation>
    </message>
    <message>
      <source>New session</source>
      <translation>新建测量记录</translation>
    </message>
    <message>
      <source>Look at the odd samples. Exclude one only if you know what went wrong.</source>
      <translation>请检查异常样品。只有查明原因才可剔除。</translation>
    </message>
    <message>
      <source>No sample stands out. Click any point to look at it.</source>
      <translation>没有明显异常的样品。点击任一点可查看。</translation>
    </message>
    <message>
      <source>Exclude</source>
      <translation>剔除</translation>
    </message>
    <message>
      <source>Include again</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Limit</source>
      <translation>限值</translation>
    </message>
    <message>
      <source>Oddness of the spectrum</source>
      <translation>光谱异常度</translation>
    </message>
    <message>
      <source>Disagreement with the reference</source>
      <translation>与参考值的偏离</translation>
    </message>
    <message>
      <source>Give a reason first. It is recorded in the report.</source>
      <translation>请先填写原因，原因将记入报告。</translation>
    </message>
    <message>
      <source>Why it is excluded</source>
      <translation>剔除原因</translation>
    </message>
    <message>
      <source>Samples</source>
      <translation>样品</translation>
    </message>
    <message>
      <source>Nothing odd was found.</source>
      <translation>未发现异常。</translation>
    </message>
    <message>
      <source>Ordinary</source>
      <translation>正常</translation>
    </message>
    <message>
      <source>Suspect</source>
      <translation>可疑</translation>
    </message>
    <message>
      <source>Excluded: {reason}</source>
      <translation>已剔除：{reason}</translation>
    </message>
    <message>
      <source>You have now seen the test score of more than one recipe. Choosing by it flatters the result, and the report will say so.</source>
      <translation>您已看过多个方案的测试集结果。据此选择会使结果偏乐观，报告中将予以注明。</translation>
    </message>
    <message>
      <source>There are no test samples.</source>
      <translation>没有测试集样品。</translation>
    </message>
    <message>
      <source>The choice rests on cross-validation. Only then are the test samples scored.</source>
      <translation>方案依据交叉验证选定，之后才评价测试集。</translation>
    </message>
    <message>
      <source>Recipe</source>
      <translation>方案</translation>
    </message>
    <message>
      <source>Grade</source>
      <translation>等级</translation>
    </message>
    <message>
      <source>{sample}: reference {reference:g}, predicted {predicted:.4g}</source>
      <translation>{sample}：参考值 {reference:g}，预测值 {predicted:.4g}</translation>
    </message>
    <message>
      <source>On the {count} test samples: RMSEP {rmsep}, bias {bias}, Rp {rp}, RPD {rpd} ({grade}).</source>
      <translation>测试集 {count} 个样品：RMSEP {rmsep}，偏差 {bias}，Rp {rp}，RPD {rpd}（{grade}）。</translation>
    </message>
    <message>
      <source>Click a point to see its sample.</source>
      <translation>点击数据点可查看对应样品。</translation>
    </message>
    <message>
      <source>Add spectra and their reference values, and pick the property.</source>
      <translation>添加光谱及其参考值，并选择待测指标。</translation>
    </message>
    <message>
      <source>Add sessions, tables or spectrum files, or drop them here.</source>
      <translation>添加测量记录、表格或光谱文件，也可拖放到这里。</translation>
    </message>
    <message>
      <source>Exclude those samples</source>
      <translation>剔除这些样品</translation>
    </message>
    <message>
      <source>column=value</source>
      <translation>列名=值</translation>
    </message>
    <message>
      <source>Needed before the calibration can be used at the bench.</source>
      <translation>填写后，校正模型才能用于测量台。</translation>
    </message>
    <message>
      <source>Add files…</source>
      <translation>添加文件…</translation>
    </message>
    <message>
      <source>Add a folder…</source>
      <translation>添加文件夹…</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Reference values</source>
      <translation>参考值</translation>
    </message>
    <message>
      <source>Property</source>
      <translation>待测指标</translation>
    </message>
    <message>
      <source>Predictors</source>
      <translation>自变量</translation>
    </message>
    <message>
      <source>Unit</source>
      <translation>单位</translation>
    </message>
    <message>
      <source>Reference method</source>
      <translation>参考方法</translation>
    </message>
    <message>
      <source>Only rows with</source>
      <translation>行筛选条件</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Detach {name}</source>
      <translation>取消关联 {name}</translation>
    </message>
    <message>
      <source>Add files</source>
      <translation>添加文件</translation>
    </message>
    <message>
      <source>A file has changed since it was read. Go back to Data to read it again.</source>
      <translation>有文件在读入后被修改。请返回“数据”页重新读取。</translation>
    </message>
    <message>
      <source>The calibration that you began is not saved. Quit anyway?</source>
      <translation>正在建立的校正模型尚未保存。仍要退出吗？</translation>
    </message>
    <message>
      <source>&amp;Back</source>
      <translation>上一步(&amp;B)</translation>
    </message>
    <message>
      <source>Cancelled. Nothing that you entered is lost.</source>
      <translation>已取消。已输入的内容不会丢失。</translation>
    </message>
    <message>
      <source>&amp;Save…</source>
      <translation>保存(&amp;S)…</translation>
    </message>
    <message>
      <source>&amp;Next</source>
      <translation>下一步(&amp;N)</translation>
    </message>
    <message>
      <source>Try agai&amp;n</source>
      <translation>重试(&amp;N)</translation>
    </message>
    <message>
      <source>stale</source>
      <translation>需更新</translation>
    </message>
    <message>
      <source>The defaults suit dried fruit. Drag the edges to narrow the wavelength range.</source>
      <translation>默认设置适用于干果。拖动边界可缩小波长范围。</translation>
    </message>
    <message>
      <source>Pretreatment</source>
      <translation>预处理</translation>
    </message>
    <message>
      <source>Selector</source>
      <translation>变量选择</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Any step may take options, such as ga-elm(hidden=60).</source>
      <translation>每个步骤都可带选项，如 ga-elm(hidden=60)。</translation>
    </message>
    <message>
      <source>Also build PLS</source>
      <translation>同时建立 PLS</translation>
    </message>
    <message>
      <source>Also build auto</source>
      <translation>同时建立 auto</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Calibration spectra</source>
      <translation>校正集光谱</translation>
    </message>
    <message>
      <source>After pretreatment</source>
      <translation>预处理后</translation>
    </message>
    <message>
      <source>Signal</source>
      <translation>信号</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Name the calibration. The report is saved beside it.</source>
      <translation>请为校正模型命名。报告将保存在同一位置。</translation>
    </message>
    <message>
      <source>Open the report</source>
      <translation>打开报告</translation>
    </message>
    <message>
      <source>Use at the bench now</source>
      <translation>立即用于测量台</translation>
    </message>
    <message>
      <source>Write the report (PDF)</source>
      <translation>生成报告（PDF）</translation>
    </message>
    <message>
      <source>This command builds the same calibration:</source>
      <translation>以下命令可建立相同的校正模型：</translation>
    </message>
    <message>
      <source>Save the calibration</source>
      <translation>保存校正模型</translation>
    </message>
    <message>
      <source>This split picks test samples from inside the calibration's cloud, so the test flatters. With five or more lots or days, whole ones are held out instead.</source>
      <translation>此划分从校正集的分布内部选取测试样品，测试结果会偏乐观。批次或日期达到五个时，将改为整批或整日留出。</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>样品集划分</translation>
    </message>
    <message>
      <source>Some samples are set aside to test the result. They take no part in any choice.</source>
      <translation>留出部分样品用于检验结果，它们不参与任何选择。</translation>
    </message>
    <message>
      <source>SPXY and Kennard–Stone put the most unusual samples into the calibration.</source>
      <translation>SPXY 和 Kennard–Stone 会把差异最大的样品划入校正集。</translation>
    </message>
    <message>
      <source>The same seed gives the same calibration.</source>
      <translation>随机种子相同，所得校正模型也相同。</translation>
    </message>
    <message>
      <source>Test samples</source>
      <translation>测试集</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Whole lots or days if possible, else SPXY</source>
      <translation>优先按整批或整日，否则用 SPXY</translation>
    </message>
    <message>
      <source>At random</source>
      <translation>随机</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Calibration set</source>
      <translation>校正集</translation>
    </message>
    <message>
      <source>Test</source>
      <translation>测试集</translation>
    </message>
    <message>
      <source>Component 1</source>
      <translation>主成分 1</translation>
    </message>
    <message>
      <source>Component 2</source>
      <translation>主成分 2</translation>
    </message>
    <message>
      <source>Trained: {recipes}.</source>
      <translation>已训练：{recipes}。</translation>
    </message>
    <message>
      <source>Train</source>
      <translation>训练</translation>
    </message>
    <message>
      <source>Each recipe is fitted six times: once in full, and once without each fifth of the samples.</source>
      <translation>每个方案拟合六次：一次用全部样品，另五次各留出五分之一。</translation>
    </message>
    <message>
      <source>Best</source>
      <translation>最优</translation>
    </message>
    <message>
      <source>Generation</source>
      <translation>代数</translation>
    </message>
    <message>
      <source>Error (used to choose)</source>
      <translation>误差（用于选择）</translation>
    </message>
    <message>
      <source>Fitness by generation</source>
      <translation>各代适应度</translation>
    </message>
    <message>
      <source>{path} exists and is not a calibration, so it is kept. Choose another name.</source>
      <translation>{path} 已存在且不是校正模型，因此予以保留。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} does not reproduce its stored predictions here, so it is not used.</source>
      <translation>{path} 在本机无法复现其保存的预测值，因此不予使用。</translation>
    </message>
    <message>
      <source>{source} has no column '{name}'. Its columns: {columns}.</source>
      <translation>{source} 没有“{name}”列。现有列：{columns}。</translation>
    </message>
    <message>
      <source>{source} holds no spectra: no column heading is a wavelength.</source>
      <translation>{source} 不含光谱：没有以波长为表头的列。</translation>
    </message>
    <message>
      <source>In {source}, {name} was determined in several ways, which are never pooled. Name one: {ways}.</source>
      <translation>{source} 中，{name} 由多种方法测定，不能合并。请指定一种：{ways}。</translation>
    </message>
    <message>
      <source>'{condition}' is not of the form COLUMN=VALUE.</source>
      <translation>“{condition}”不符合“列名=值”的格式。</translation>
    </message>
    <message>
      <source>No row of {source} has {condition}. That column holds: {values}.</source>
      <translation>{source} 中没有满足 {condition} 的行。该列的值有：{values}。</translation>
    </message>
    <message>
      <source>{source} ({low:g}–{high:g} nm) is on another wavelength axis: it lacks {count} of the calibration's {total} wavelengths, the first at {first:g} nm.</source>
      <translation>{source}（{low:g}–{high:g} nm）的波长轴不同：校正模型的 {total} 个波长中缺少 {count} 个，第一个在 {first:g} nm。</translation>
    </message>
    <message>
      <source>In {source}, sample {sample} has '{cell}' for {name}, which is not a number.</source>
      <translation>{source} 中，样品 {sample} 的 {name} 为“{cell}”，不是数字。</translation>
    </message>
    <message>
      <source>In {source}, the rows of sample {sample} differ in {name} ({values}), so they are not replicates. Keep only the rows of one kind, or mend the ids.</source>
      <translation>{source} 中，样品 {sample} 各行的 {name} 不同（{values}），不属于重复测量。请只保留同一类的行，或更正编号。</translation>
    </message>
    <message>
      <source>{path} could not be written: {cause}.</source>
      <translation>无法写入 {path}：{cause}。</translation>
    </message>
    <message>
      <source>{path} is a folder. Give a file name.</source>
      <translation>{path} 是文件夹。请给出文件名。</translation>
    </message>
    <message>
      <source>The folder {folder} does not exist.</source>
      <translation>文件夹 {folder} 不存在。</translation>
    </message>
    <message>
      <source>{path} holds measurements or a calibration, so it is not overwritten. Choose another name.</source>
      <translation>{path} 含有测量数据或校正模型，不予覆盖。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} unpacks to more than the limit of {limit} MB.</source>
      <translation>{path} 解压后超过 {limit} MB 的上限。</translation>
    </message>
    <message>
      <source>{path} cannot be read: {cause}.</source>
      <translation>无法读取 {path}：{cause}。</translation>
    </message>
    <message>
      <source>a session</source>
      <translation>测量记录</translation>
    </message>
    <message>
      <source>a calibration</source>
      <translation>校正模型</translation>
    </message>
    <message>
      <source>{path} was written by a newer nirapp (format {found}). Update nirapp to open it.</source>
      <translation>{path} 由较新版本的 nirapp 写入（格式 {found}）。请升级 nirapp 后再打开。</translation>
    </message>
    <message>
      <source>{path} is an HDF5 file, but not one of nirapp's.</source>
      <translation>{path} 是 HDF5 文件，但不是 nirapp 的文件。</translation>
    </message>
    <message>
      <source>{path} is not {kind}.</source>
      <translation>{path} 不是{kind}。</translation>
    </message>
    <message>
      <source>{path} is damaged or incomplete ({detail}). Restore it from a copy.</source>
      <translation>{path} 已损坏或不完整（{detail}）。请从备份恢复。</translation>
    </message>
    <message>
      <source>{journal} holds fruit of a session that is no longer at {path}. Put that session back, or move the journal to lie beside it.</source>
      <translation>{journal} 中的果实所属的测量记录已不在 {path}。请将该记录放回原处，或把此日志文件移到它旁边。</translation>
    </message>
    <message>
      <source>{path} already exists. Choose another name.</source>
      <translation>{path} 已存在。请换一个名称。</translation>
    </message>
    <message>
      <source>Nothing more can be stored in {path} ({detail}). Everything confirmed so far is safe. Free some disk space or check the folder's permissions, then try again.</source>
      <translation>无法继续写入 {path}（{detail}）。此前已确认的数据均安全。请释放磁盘空间或检查文件夹权限后重试。</translation>
    </message>
    <message>
      <source>The {name} is longer than {limit} characters.</source>
      <translation>{name} 超过 {limit} 个字符。</translation>
    </message>
    <message>
      <source>The newest fruit of {path} are in {journal}, which cannot be read ({detail}).</source>
      <translation>{path} 最新的果实数据在 {journal} 中，但该文件无法读取（{detail}）。</translation>
    </message>
    <message>
      <source>{path} is open for writing in another window or program. Close it there first.</source>
      <translation>{path} 正被另一个窗口或程序写入。请先在那里关闭。</translation>
    </message>
    <message>
      <source>{cause} Every confirmed fruit is safe in {journal}: keep it beside the session, and it is merged when the session is next opened.</source>
      <translation>{cause}已确认的果实均安全保存在 {journal} 中：请将它与测量记录放在一起，下次打开记录时会自动合并。</translation>
    </message>
    <message>
      <source>The history in {path} cannot be used ({detail}).</source>
      <translation>{path} 中的历史记录无法使用（{detail}）。</translation>
    </message>
    <message>
      <source>The data does not say what its spectra are, so they cannot be turned into {target}. State what they are.</source>
      <translation>数据未注明光谱类型，无法转换为{target}。请指定光谱类型。</translation>
    </message>
    <message>
      <source>Spectra in {source} cannot be turned into {target}.</source>
      <translation>{source}光谱无法转换为{target}。</translation>
    </message>
    <message>
      <source>{source} holds points of unknown fruit: {ids}.</source>
      <translation>{source} 含有属于未知果实的测点：{ids}。</translation>
    </message>
    <message>
      <source>A point's dark or reference is missing from the session.</source>
      <translation>测量记录中缺少某个测点的暗背景或白板参比。</translation>
    </message>
    <message>
      <source>{samples}. The figures above include them.</source>
      <translation>{samples}。上述指标包含这些样品。</translation>
    </message>
    <message>
      <source>Figures of merit</source>
      <translation>评价指标</translation>
    </message>
    <message>
      <source>The recipe was chosen from {recipes}, so its RMSECV was used to choose.</source>
      <translation>该方案从 {recipes} 中选出，其 RMSECV 已用于选择。</translation>
    </message>
    <message>
      <source>Data and method</source>
      <translation>数据与方法</translation>
    </message>
    <message>
      <source>Excluded by the user</source>
      <translation>用户剔除的样品</translation>
    </message>
    <message>
      <source>Suspect in the calibration set, and kept</source>
      <translation>校正集中可疑但保留的样品</translation>
    </message>
    <message>
      <source>To build it again</source>
      <translation>重建方法</translation>
    </message>
    <message>
      <source>Plots</source>
      <translation>图形</translation>
    </message>
    <message>
      <source>Test samples within it</source>
      <translation>落在区间内的测试样品</translation>
    </message>
    <message>
      <source>Figure</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Meaning</source>
      <translation>含义</translation>
    </message>
    <message>
      <source>Several recipes' test scores were seen before choosing, so RMSEP flatters.</source>
      <translation>选择前已看过多个方案的测试集结果，因此 RMSEP 偏乐观。</translation>
    </message>
    <message>
      <source>This split picks test samples from inside the calibration's cloud, so RMSEP flatters.</source>
      <translation>此划分从校正集的分布内部选取测试样品，因此 RMSEP 偏乐观。</translation>
    </message>
    <message>
      <source>{0} ms, {1} scans, boxcar {2}</source>
      <translation>{0} ms，扫描 {1} 次，平滑宽度 {2}</translation>
    </message>
    <message>
      <source>Calibration report: {name}</source>
      <translation>校正模型报告：{name}</translation>
    </message>
    <message>
      <source>Test samples rejected</source>
      <translation>被拒判的测试样品</translation>
    </message>
    <message>
      <source>Held out for the test</source>
      <translation>留作测试</translation>
    </message>
    <message>
      <source>Valid range</source>
      <translation>适用范围</translation>
    </message>
    <message>
      <source>SHA-256 of the data</source>
      <translation>数据的 SHA-256</translation>
    </message>
    <message>
      <source>Instrument</source>
      <translation>仪器</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Without a reference value</source>
      <translation>无参考值</translation>
    </message>
    <message>
      <source>Software</source>
      <translation>软件</translation>
    </message>
    <message>
      <source>Checksum</source>
      <translation>校验和</translation>
    </message>
    <message>
      <source>Cross-validated</source>
      <translation>交叉验证</translation>
    </message>
    <message>
      <source>Plain linear regression</source>
      <translation>普通线性回归</translation>
    </message>
    <message>
      <source>Wavelengths</source>
      <translation>波长</translation>
    </message>
    <message>
      <source>Correlation with the reference</source>
      <translation>与参考值的相关性</translation>
    </message>
    <message>
      <source>Variable</source>
      <translation>变量</translation>
    </message>
    <message>
      <source>Mean spectrum</source>
      <translation>平均光谱</translation>
    </message>
    <message>
      <source>Water bands</source>
      <translation>水吸收带</translation>
    </message>
    <message>
      <source>Rejected readings</source>
      <translation>被拒判的读数</translation>
    </message>
    <message>
      <source>Fruit excluded</source>
      <translation>剔除的果实</translation>
    </message>
    <message>
      <source>Points excluded</source>
      <translation>剔除的测点</translation>
    </message>
    <message>
      <source>{count} fruit; predicted − reference averages {error:+.3g} {unit}</source>
      <translation>{count} 颗果实；预测值 − 参考值平均为 {error:+.3g} {unit}</translation>
    </message>
    <message>
      <source>Exclusions</source>
      <translation>剔除情况</translation>
    </message>
    <message>
      <source>Decision rule</source>
      <translation>判定规则</translation>
    </message>
    <message>
      <source>Lot certificate {number}</source>
      <translation>批次检验证书 {number}</translation>
    </message>
    <message>
      <source>Measured</source>
      <translation>测量时间</translation>
    </message>
    <message>
      <source>Issued</source>
      <translation>签发时间</translation>
    </message>
    <message>
      <source>Points a fruit</source>
      <translation>每果测点数</translation>
    </message>
    <message>
      <source>Oven check</source>
      <translation>烘箱核查</translation>
    </message>
    <message>
      <source>Calibration</source>
      <translation>校正模型</translation>
    </message>
    <message>
      <source>Signature</source>
      <translation>签字</translation>
    </message>
    <message>
      <source>Lamp changed</source>
      <translation>已更换光源</translation>
    </message>
    <message>
      <source>Fibre changed</source>
      <translation>已更换光纤</translation>
    </message>
    <message>
      <source>Tile changed</source>
      <translation>已更换白板</translation>
    </message>
    <message>
      <source>Control chart</source>
      <translation>控制图</translation>
    </message>
    <message>
      <source>Lot or fruit</source>
      <translation>批次或果实</translation>
    </message>
    <message>
      <source>Alarm</source>
      <translation>报警</translation>
    </message>
    <message>
      <source>Warning</source>
      <translation>警戒限</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>行动限</translation>
    </message>
    <message>
      <source>acknowledged</source>
      <translation>已确认</translation>
    </message>
    <message>
      <source>Simulated data: this says nothing about real samples.</source>
      <translation>模拟数据：不代表真实样品的情况。</translation>
    </message>
    <message>
      <source>Wavelength (nm)</source>
      <translation>波长（nm）</translation>
    </message>
    <message>
      <source>Predicted against reference</source>
      <translation>预测值与参考值</translation>
    </message>
    <message>
      <source>Residuals</source>
      <translation>残差</translation>
    </message>
    <message>
      <source>Spectrum</source>
      <translation>光谱</translation>
    </message>
    <message>
      <source>{accepted} accepted ({cautions} with caution), {rejected} rejected</source>
      <translation>接受 {accepted} 个（其中 {cautions} 个需注意），拒判 {rejected} 个</translation>
    </message>
    <message>
      <source>Mean</source>
      <translation>均值</translation>
    </message>
    <message>
      <source>Over the upper limit</source>
      <translation>超过上限</translation>
    </message>
    <message>
      <source>95 % interval of the mean</source>
      <translation>均值的 95 % 区间</translation>
    </message>
    <message>
      <source>RMSEP, against your tolerance</source>
      <translation>RMSEP（对照允差）</translation>
    </message>
    <message>
      <source>Tests</source>
      <translation>检验项目</translation>
    </message>
    <message>
      <source>The tests follow the outline of ISO 12099, at the 95 % level. No conformity is claimed.</source>
      <translation>各项检验参照 ISO 12099 的框架，置信水平为 95 %。不声明符合该标准。</translation>
    </message>
    <message>
      <source>Bias, on lot means</source>
      <translation>偏差（按批次均值）</translation>
    </message>
    <message>
      <source>{n} samples, {n_rejected} of them rejected. Left out: {n_identical} identical to calibration samples, {n_skipped} without a reference value, {n_unevaluable} unusable.</source>
      <translation>{n} 个样品，其中 {n_rejected} 个被拒判。未计入：{n_identical} 个与校正集样品相同，{n_skipped} 个无参考值，{n_unevaluable} 个不可用。</translation>
    </message>
    <message>
      <source>After, cross-validated</source>
      <translation>调整后（交叉验证）</translation>
    </message>
    <message>
      <source>Slope {slope}, as t</source>
      <translation>斜率 {slope}（t 值）</translation>
    </message>
    <message>
      <source>Validation of {name}</source>
      <translation>{name} 的验证</translation>
    </message>
    <message>
      <source>series</source>
      <translation>系列</translation>
    </message>
    <message>
      <source>curve</source>
      <translation>曲线</translation>
    </message>
    <message>
      <source>Without a window, try: nirapp measure session.h5 --device mock</source>
      <translation>不使用窗口时，可尝试：nirapp measure session.h5 --device mock</translation>
    </message>
    <message>
      <source>Qt lacks a system library ({detail}). On Debian or Ubuntu, run: sudo apt-get install {packages}. {advice}</source>
      <translation>Qt 缺少系统库（{detail}）。在 Debian 或 Ubuntu 上请运行：sudo apt-get install {packages}。{advice}</translation>
    </message>
    <message>
      <source>No display can be reached, so the window cannot open. Run this on a desktop or with ssh -X, and check DISPLAY and QT_QPA_PLATFORM. {advice}</source>
      <translation>无法连接显示器，窗口不能打开。请在桌面环境或通过 ssh -X 运行，并检查 DISPLAY 和 QT_QPA_PLATFORM。{advice}</translation>
    </message>
    <message>
      <source>99.9 % limit</source>
      <translation>99.9 % 限</translation>
    </message>
    <message>
      <source>Principal components</source>
      <translation>主成分</translation>
    </message>
    <message>
      <source>Component 1 (SD)</source>
      <translation>主成分 1（SD）</translation>
    </message>
    <message>
      <source>Component 2 (SD)</source>
      <translation>主成分 2（SD）</translation>
    </message>
    <message>
      <source>Change (%)</source>
      <translation>变化（%）</translation>
    </message>
    <message>
      <source>Too few fruit have both values</source>
      <translation>同时具有这两个值的果实太少</translation>
    </message>
    <message>
      <source>unknown</source>
      <translation>未知</translation>
    </message>
    <message>
      <source>Difference: mean {mean}, RMS {rms}, over {count} fruit</source>
      <translation>差值：均值 {mean}，均方根 {rms}，共 {count} 颗果</translation>
    </message>
    <message>
      <source>others</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Spectra: {shown:,} of {total:,}</source>
      <translation>光谱：{shown:,} / {total:,}</translation>
    </message>
    <message>
      <source>Fruit, in order</source>
      <translation>果实（按顺序）</translation>
    </message>
    <message>
      <source>excluded</source>
      <translation>已剔除</translation>
    </message>
    <message>
      <source>Hidden size</source>
      <translation>隐含层节点数</translation>
    </message>
    <message>
      <source>★ marks the lowest RMSECV of a table. RMSECV repeats every step inside each fold, but it was used to choose, so the winner's flatters. The test samples (RMSEP, Rp, RPD) took no part in any choice.</source>
      <translation>★ 表示表中最低的 RMSECV。RMSECV 在每一折内重复全部步骤，但因已用于选择，最优者的数值偏乐观。测试集（RMSEP、Rp、RPD）未参与任何选择。</translation>
    </message>
    <message>
      <source>Activations</source>
      <translation>激活函数</translation>
    </message>
    <message>
      <source>Pretreatments and models</source>
      <translation>预处理与模型</translation>
    </message>
    <message>
      <source>Selectors</source>
      <translation>变量选择方法</translation>
    </message>
    <message>
      <source>Hidden neurons</source>
      <translation>隐含层神经元</translation>
    </message>
    <message>
      <source>Repeats</source>
      <translation>重复次数</translation>
    </message>
    <message>
      <source>Comparison of methods: {target}</source>
      <translation>方法比较：{target}</translation>
    </message>
    <message>
      <source>Error against hidden size</source>
      <translation>误差随隐含层节点数的变化</translation>
    </message>
    <message>
      <source>Pretreated spectra: {name}</source>
      <translation>预处理后的光谱：{name}</translation>
    </message>
    <message>
      <source>Lowest RMSECV</source>
      <translation>最低 RMSECV</translation>
    </message>
    <message>
      <source>From here on, the networks are as in {recipe}.</source>
      <translation>以下各网络的设置与 {recipe} 相同。</translation>
    </message>
    <message>
      <source>{samples} samples from {spectra} spectra, at {wavelengths} wavelengths.</source>
      <translation>{samples} 个样品，{spectra} 条光谱，{wavelengths} 个波长。</translation>
    </message>
    <message>
      <source>Moisture</source>
      <translation>含水率</translation>
    </message>
    <message>
      <source>whole lots</source>
      <translation>按整批</translation>
    </message>
    <message>
      <source>whole days</source>
      <translation>按整日</translation>
    </message>
    <message>
      <source>at random</source>
      <translation>随机</translation>
    </message>
    <message>
      <source>whole samples</source>
      <translation>按样品</translation>
    </message>
    <message>
      <source>poor</source>
      <translation>差</translation>
    </message>
    <message>
      <source>{shown:,} of {total:,}</source>
      <translation>{shown:,} / {total:,}</translation>
    </message>
    <message>
      <source>{calibration} for calibration and {test} for testing ({method}); five folds of {units}</source>
      <translation>校正集 {calibration} 个，测试集 {test} 个（{method}）；{units}分为五折</translation>
    </message>
    <message>
      <source>excellent</source>
      <translation>优秀</translation>
    </message>
    <message>
      <source>good</source>
      <translation>良好</translation>
    </message>
    <message>
      <source>rough</source>
      <translation>粗略</translation>
    </message>
    <message>
      <source>tells high from low</source>
      <translation>可区分高低</translation>
    </message>
    <message>
      <source>very good</source>
      <translation>很好</translation>
    </message>
    <message>
      <source>fair</source>
      <translation>一般</translation>
    </message>
    <message>
      <source>Pass</source>
      <translation>合格</translation>
    </message>
    <message>
      <source>Fail</source>
      <translation>不合格</translation>
    </message>
    <message>
      <source>simulated</source>
      <translation>模拟</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>正常</translation>
    </message>
    <message>
      <source>Caution</source>
      <translation>注意</translation>
    </message>
    <message>
      <source>Reflectance (%)</source>
      <translation>反射率（%）</translation>
    </message>
    <message>
      <source>'{method}' brings the cross-validated error from {before:.3g} to {after:.3g}.</source>
      <translation>“{method}”使交叉验证误差从 {before:.3g} 变为 {after:.3g}。</translation>
    </message>
    <message>
      <source>'{method}' is not a method that this data allows: {allowed}, or several joined by +. pds needs 6 samples measured on both instruments, and slope needs 8 samples.</source>
      <translation>这些数据不能使用“{method}”方法。可用：{allowed}，或用 + 连接多种。pds 需要 6 个在两台仪器上都测过的样品，slope 需要 8 个样品。</translation>
    </message>
    <message>
      <source>Only calibrations on spectra can be adjusted. Calibrate again with the new samples added.</source>
      <translation>只有基于光谱的校正模型才能调整。请加入新样品后重新建模。</translation>
    </message>
    <message>
      <source>No adjustment helps clearly: the error stays {before:.3g}. A new version renews only the interval and outlier limits.</source>
      <translation>没有一种调整能明显改善：误差仍为 {before:.3g}。新版本只更新区间和异常限值。</translation>
    </message>
    <message>
      <source>'{method}' does not help clearly: the cross-validated error is {before:.3g} without it and {after:.3g} with it.</source>
      <translation>“{method}”没有明显改善：交叉验证误差在不调整时为 {before:.3g}，调整后为 {after:.3g}。</translation>
    </message>
    <message>
      <source>Adjustments tried</source>
      <translation>已尝试的调整</translation>
    </message>
    <message>
      <source>RMSECV (used to choose)</source>
      <translation>RMSECV（用于选择）</translation>
    </message>
    <message>
      <source>{recipe} is selected: its cross-validated error is {gain:.0%} lower than that of {preferred}, which is more than the noise in a paired comparison.</source>
      <translation>已选择 {recipe}：其交叉验证误差比 {preferred} 低 {gain:.0%}，超出配对比较的随机波动。</translation>
    </message>
    <message>
      <source>{count} samples are too few for a dependable calibration. Aim for at least {advised}, and better 200.</source>
      <translation>{count} 个样品太少，难以建立可靠的校正模型。建议至少 {advised} 个，最好 200 个。</translation>
    </message>
    <message>
      <source>The files do not say what their spectra are. State it, so that they are modelled as absorbance without the detector's noisy ends.</source>
      <translation>文件未注明光谱类型。请指定类型，以便按吸光度建模并去除探测器两端的噪声。</translation>
    </message>
    <message>
      <source>The reference values span a narrow range ({low:g} to {high:g}). Add samples from both extremes.</source>
      <translation>参考值范围较窄（{low:g} 至 {high:g}）。请补充高、低两端的样品。</translation>
    </message>
    <message>
      <source>{recipe} stays selected: no other is better by more than the noise in a paired comparison.</source>
      <translation>仍选择 {recipe}：其他方案的优势均未超出配对比较的随机波动。</translation>
    </message>
    <message>
      <source>The detector is saturated. Shorten the integration time or move the probe back; on a fruit, avoid a shiny spot.</source>
      <translation>探测器饱和。请缩短积分时间或将探头移远；测果时请避开反光处。</translation>
    </message>
    <message>
      <source>The detector's temperature is still settling (now {degrees:.1f} °C). Wait half a minute and try again.</source>
      <translation>探测器温度尚未稳定（当前 {degrees:.1f} °C）。请等待半分钟后重试。</translation>
    </message>
    <message>
      <source>There is light in the dark. Block the light completely and try again.</source>
      <translation>暗背景中有光。请完全遮光后重试。</translation>
    </message>
    <message>
      <source>The reference has almost no light. Switch the lamp on, unblock it, and put the white tile in place; if all that is so, lengthen the integration time.</source>
      <translation>白板参比几乎没有光。请打开光源、移开遮挡并放好白板；若均已做到，请延长积分时间。</translation>
    </message>
    <message>
      <source>This reference has only {share:.0%} of the light of the last one. Is a fruit there in place of the white tile? If the lamp or probe was changed, disconnect and connect to start afresh.</source>
      <translation>本次白板参比的光强只有上次的 {share:.0%}。是否误放了果实？若更换过光源或探头，请先断开再连接。</translation>
    </message>
    <message>
      <source>The lamp is still settling ({drift:+.1%} a minute). Let it warm up, then try again.</source>
      <translation>光源尚未稳定（每分钟 {drift:+.1%}）。请预热后重试。</translation>
    </message>
    <message>
      <source>The light changed during the reading. Keep everything still and try again.</source>
      <translation>采集过程中光强发生变化。请保持各部件不动后重试。</translation>
    </message>
    <message>
      <source>The dark and reference were taken at other settings ({before} ms, now {now} ms, or another number of scans). Take new ones.</source>
      <translation>暗背景和白板参比是在其他设置下采集的（原为 {before} ms，现为 {now} ms，或扫描次数不同）。请重新采集。</translation>
    </message>
    <message>
      <source>The detector is saturated during the dark. Block the light completely; if it is blocked, shorten the integration time.</source>
      <translation>采集暗背景时探测器饱和。请完全遮光；若已遮光，请缩短积分时间。</translation>
    </message>
    <message>
      <source>There is no fruit under the probe, or the lamp is off. Put it in place.</source>
      <translation>探头下没有果实，或光源未开。请放好果实。</translation>
    </message>
    <message>
      <source>That reads like the white tile. Put the fruit in its place; if it is there, the reference was not of the tile, so take a new one.</source>
      <translation>读数像是白板。请换上果实；若果实已就位，说明参比采的不是白板，请重采白板参比。</translation>
    </message>
    <message>
      <source>This reads darker than the dark, so the dark had light in it. Take a new dark.</source>
      <translation>读数低于暗背景，说明暗背景漏光。请重采暗背景。</translation>
    </message>
    <message>
      <source>This is brighter than the reference, so the reference was not of the white tile. Take a new one.</source>
      <translation>读数高于白板参比，说明参比测的不是白板。请重采白板参比。</translation>
    </message>
    <message>
      <source>The dark is {minutes:.0f} minutes old. Take a new dark and reference.</source>
      <translation>暗背景已采集 {minutes:.0f} 分钟。请重采暗背景和白板参比。</translation>
    </message>
    <message>
      <source>The reference is {minutes:.0f} minutes old. Take a new one.</source>
      <translation>白板参比已采集 {minutes:.0f} 分钟。请重新采集。</translation>
    </message>
    <message>
      <source>The detector has changed by {change:+.1f} °C since the dark. Take a new dark and reference.</source>
      <translation>采集暗背景后，探测器温度已变化 {change:+.1f} °C。请重采暗背景和白板参比。</translation>
    </message>
    <message>
      <source>There is no fruit to undo.</source>
      <translation>没有可撤销的果实。</translation>
    </message>
    <message>
      <source>{path} holds spectra on another wavelength axis than that of {serial}. Start a new session.</source>
      <translation>{path} 中光谱的波长轴与 {serial} 不同。请新建测量记录。</translation>
    </message>
    <message>
      <source>Simulated and real fruit are never mixed in one session, and {path} holds the other kind. Start a new session.</source>
      <translation>模拟果实与真实果实不能混在同一测量记录中，而 {path} 存有另一类。请新建测量记录。</translation>
    </message>
    <message>
      <source>The id {sample} is already in this session. Enter another, or correct the earlier fruit in Review.</source>
      <translation>此测量记录中已有编号 {sample}。请另输一个，或在“查看”页更正先前那颗果实。</translation>
    </message>
    <message>
      <source>The calibration '{name}' was built on raw counts, which change with the lamp, so it cannot be used at the bench.</source>
      <translation>校正模型“{name}”基于原始计数建立，而计数随光源变化，因此不能用于测量台。</translation>
    </message>
    <message>
      <source>Point {number} disagrees with the others. Take it again, clear of any blemish.</source>
      <translation>测点 {number} 与其他测点不一致。请避开瑕疵重测。</translation>
    </message>
    <message>
      <source>The nonlinearity correction stored in {serial} is blank or implausible, so none is applied.</source>
      <translation>{serial} 中存储的非线性校正为空或不合理，因此未应用。</translation>
    </message>
    <message>
      <source>Finish or undo the fruit under way first.</source>
      <translation>请先完成或撤销正在测量的果实。</translation>
    </message>
    <message>
      <source>A fruit has from 1 to {most} points.</source>
      <translation>每颗果的测点数为 1 至 {most}。</translation>
    </message>
    <message>
      <source>No point of this fruit has been taken yet.</source>
      <translation>这颗果尚未采集任何测点。</translation>
    </message>
    <message>
      <source>The calibration decides the exposure.</source>
      <translation>曝光由校正模型决定。</translation>
    </message>
    <message>
      <source>The fruit under way was begun as {begun}. Clear the id to finish it, or undo it to start {sample}.</source>
      <translation>正在测量的果实编号为 {begun}。请清空编号以测完此果，或撤销此果后再测 {sample}。</translation>
    </message>
    <message>
      <source>Put the same fruit back under the probe.</source>
      <translation>请把同一颗果实放回探头下。</translation>
    </message>
    <message>
      <source>The calibration '{name}' is in use.</source>
      <translation>正在使用校正模型“{name}”。</translation>
    </message>
    <message>
      <source>{sample} was undone. Its spectra stay in the file.</source>
      <translation>已撤销 {sample}。其光谱仍保留在文件中。</translation>
    </message>
    <message>
      <source>Disconnect first to search for other spectrometers.</source>
      <translation>请先断开连接，再搜索其他光谱仪。</translation>
    </message>
    <message>
      <source>Connect a spectrometer first.</source>
      <translation>请先连接光谱仪。</translation>
    </message>
    <message>
      <source>Connect a spectrometer before starting a session.</source>
      <translation>请先连接光谱仪，再开始测量记录。</translation>
    </message>
    <message>
      <source>The points taken of this fruit were dropped.</source>
      <translation>已丢弃这颗果已采集的测点。</translation>
    </message>
    <message>
      <source>{sample} was undone, so its oven value will not be used. Its spectra stay in the file, and Review can include it again.</source>
      <translation>已撤销 {sample}，其烘箱参考值将不被使用。光谱仍保留在文件中，可在“查看”页恢复。</translation>
    </message>
    <message>
      <source>Put the fruit under the probe, equator up.</source>
      <translation>将果实放在探头下，赤道部位朝上。</translation>
    </message>
    <message>
      <source>Put the white tile under the probe to set the exposure.</source>
      <translation>将白板放在探头下，以设定曝光。</translation>
    </message>
    <message>
      <source>Block the light, so that none reaches the probe.</source>
      <translation>请遮光，不要让光进入探头。</translation>
    </message>
    <message>
      <source>Unblock the light and put the white tile under the probe.</source>
      <translation>移开遮挡，将白板放在探头下。</translation>
    </message>
    <message>
      <source>This fruit is measured but not stored yet. Try again.</source>
      <translation>这颗果已测量，但尚未保存。请重试。</translation>
    </message>
    <message>
      <source>Turn the fruit to {degrees}° from its first point.</source>
      <translation>将果实转到距第一个测点 {degrees}° 处。</translation>
    </message>
    <message>
      <source>A fruit cannot be at {degrees:g} °C. Mend its temperature, or leave it blank.</source>
      <translation>果温不可能是 {degrees:g} °C。请更正或留空。</translation>
    </message>
    <message>
      <source>The step {step} is for spectra. For columns, choose a recipe such as cane-pol, leaf-water, crop-traits or ols.</source>
      <translation>步骤 {step} 只适用于光谱。对普通数据列，请选择 cane-pol、leaf-water、crop-traits 或 ols 等方案。</translation>
    </message>
    <message>
      <source>The session has no fruit in the lot '{lot}'. Its lots: {lots}.</source>
      <translation>测量记录中没有批次“{lot}”的果实。现有批次：{lots}。</translation>
    </message>
    <message>
      <source>Every number of certificate {number} was reproduced: lot {lot}, mean {mean:.4g} ({lower:.4g} to {upper:.4g}).</source>
      <translation>证书 {number} 的全部数值均已复现：批次 {lot}，均值 {mean:.4g}（{lower:.4g} 至 {upper:.4g}）。</translation>
    </message>
    <message>
      <source>The numbers in this dispute file do not follow from its spectra.</source>
      <translation>此争议复核文件中的数值无法由其光谱得出。</translation>
    </message>
    <message>
      <source>Add a session or files of spectra first.</source>
      <translation>请先添加测量记录或光谱文件。</translation>
    </message>
    <message>
      <source>Ids that were in more than one session have gained a number ({count}): {ids}.</source>
      <translation>在多个测量记录中重复的编号已加上序号（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>Give a reason first. It is recorded with the change.</source>
      <translation>请先填写原因，原因将随修改一并记录。</translation>
    </message>
    <message>
      <source>The id '{sample}' is blank or already in this session.</source>
      <translation>编号“{sample}”为空，或已在此测量记录中。</translation>
    </message>
    <message>
      <source>Enter the moisture in percent, above 1 and up to 100, not {value:g}.</source>
      <translation>请按百分数输入含水率（大于 1 且不超过 100），不能是 {value:g}。</translation>
    </message>
    <message>
      <source>That is the fruit's last point. Exclude the fruit instead.</source>
      <translation>这是该果的最后一个测点。请改为剔除整颗果。</translation>
    </message>
    <message>
      <source>{source} holds an imported copy of fruit that another of these sessions has.</source>
      <translation>{source} 含有导入的果实副本，与所选的另一份测量记录重复。</translation>
    </message>
    <message>
      <source>Tables are saved as .csv, .xlsx or .jdx, not {suffix}.</source>
      <translation>表格可保存为 .csv、.xlsx 或 .jdx，不能保存为 {suffix}。</translation>
    </message>
    <message>
      <source>JCAMP-DX holds only spectra with wavelengths.</source>
      <translation>JCAMP-DX 只能保存带波长的光谱。</translation>
    </message>
    <message>
      <source>Files numbered like {names} may be the points of one fruit, or separate samples.</source>
      <translation>{names} 这类带序号的文件可能是同一颗果的各个测点，也可能是不同样品。</translation>
    </message>
    <message>
      <source>The folder {path} holds no data files.</source>
      <translation>文件夹 {path} 中没有数据文件。</translation>
    </message>
    <message>
      <source>Reference values added: {count}. Already there: {present}.</source>
      <translation>已添加参考值 {count} 个；原已存在 {present} 个。</translation>
    </message>
    <message>
      <source>{source} is on another wavelength axis than the session. Use a new session for it.</source>
      <translation>{source} 的波长轴与此测量记录不同。请为它新建测量记录。</translation>
    </message>
    <message>
      <source>Simulated and real fruit are never mixed in one session.</source>
      <translation>模拟果实与真实果实不能混在同一测量记录中。</translation>
    </message>
    <message>
      <source>The spectra of {source} and of the session cannot be turned into each other ({kinds}). State what they are, or use a new session.</source>
      <translation>{source} 与此测量记录的光谱无法相互转换（{kinds}）。请指定光谱类型，或新建测量记录。</translation>
    </message>
    <message>
      <source>Nothing was imported: the session already has {ids} ({count} in all). Rename them, or import into a new session.</source>
      <translation>未导入任何数据：测量记录中已有 {ids}（共 {count} 个）。请重命名，或导入新的测量记录。</translation>
    </message>
    <message>
      <source>{source} has no column of reference values.</source>
      <translation>{source} 没有参考值列。</translation>
    </message>
    <message>
      <source>Imported {spectra} spectra of {samples} samples.</source>
      <translation>已导入 {samples} 个样品的 {spectra} 条光谱。</translation>
    </message>
    <message>
      <source>These already have another value, which was kept: {ids}. They can be corrected one by one.</source>
      <translation>以下样品已有不同的值，予以保留：{ids}。可逐个更正。</translation>
    </message>
    <message>
      <source>Put the check sample under the probe, the same way as always.</source>
      <translation>将核查样品放在探头下，摆放方式与以往相同。</translation>
    </message>
    <message>
      <source>Check the fibre's connectors and the cooler.</source>
      <translation>请检查光纤接头和制冷器。</translation>
    </message>
    <message>
      <source>Let the lamp warm up, or replace it.</source>
      <translation>请预热或更换光源。</translation>
    </message>
    <message>
      <source>Clean the tile and probe. If the lamp, fibre or tile was changed, mark that.</source>
      <translation>请清洁白板和探头。若更换过光源、光纤或白板，请标记变更。</translation>
    </message>
    <message>
      <source>Validate the calibration; the detector may need service.</source>
      <translation>请验证校正模型；探测器可能需要检修。</translation>
    </message>
    <message>
      <source>Make sure that it is the same check sample; then have the wavelengths recalibrated.</source>
      <translation>请确认是同一个核查样品，再安排重新校准波长。</translation>
    </message>
    <message>
      <source>The instrument is as it was.</source>
      <translation>仪器状态没有变化。</translation>
    </message>
    <message>
      <source>This check is the baseline for later ones at these settings.</source>
      <translation>本次核查将作为相同设置下后续核查的基准。</translation>
    </message>
    <message>
      <source>{files} does not say what its spectra are, so it cannot join those that do.</source>
      <translation>{files} 未注明光谱类型，不能与已注明的合并。</translation>
    </message>
    <message>
      <source>{files} is on another scale than the rest, as percent is beside 0–1. Save them all on one scale, or import each kind by itself, stating what it is.</source>
      <translation>{files} 的标度与其余文件不同，如百分数与 0–1。请按同一标度保存，或指定类型后分别导入。</translation>
    </message>
    <message>
      <source>{one} and {other} are on different wavelength axes.</source>
      <translation>{one} 与 {other} 的波长轴不同。</translation>
    </message>
    <message>
      <source>These ids are in more than one file, and were kept apart by adding (2): {ids}.</source>
      <translation>以下编号出现在多个文件中，已加 (2) 区分：{ids}。</translation>
    </message>
    <message>
      <source>The values in {source} are too large for a reflectance from 0 to 1. Give them as percent-reflectance.</source>
      <translation>{source} 中的数值过大，不是 0 至 1 的反射率。请指定为百分反射率（percent-reflectance）。</translation>
    </message>
    <message>
      <source>Passed over, having no spectra: {files}.</source>
      <translation>因不含光谱而跳过：{files}。</translation>
    </message>
    <message>
      <source>{source} holds no samples.</source>
      <translation>{source} 不含样品。</translation>
    </message>
    <message>
      <source>An unexpected error occurred ({error}). What was stored is safe. Details are in {log}.</source>
      <translation>发生意外错误（{error}）。已保存的数据不受影响。详情见 {log}。</translation>
    </message>
    <message>
      <source>Measure more fruit</source>
      <translation>请测量更多果实</translation>
    </message>
    <message>
      <source>Too close to call: use the oven</source>
      <translation>接近限值，无法判定：请用烘箱法</translation>
    </message>
    <message>
      <source>No pass: too many rejected fruit. Send them to the oven</source>
      <translation>不予通过：被拒判的果实过多，请送入烘箱</translation>
    </message>
    <message>
      <source>No limits set</source>
      <translation>未设限值</translation>
    </message>
    <message>
      <source>A lot passes when the whole 95 % interval of its mean lies within the limits, and fails when it lies wholly outside them. It needs at least {fruit} accepted fruit. Rejected readings stay out of the mean; more than one, or {share:.0%} of those measured if that is more, withholds the pass.</source>
      <translation>批次均值的 95 % 区间全部在限值之内为合格，全部在限值之外为不合格。至少需要 {fruit} 颗被接受的果实。被拒判的读数不计入均值；若其数量超过 1 个或已测数量的 {share:.0%}（取较大者），则不予通过。</translation>
    </message>
    <message>
      <source>The error that a lot's fruit share is unknown, as the calibration had too few lots. The interval allows its whole error (SD {sd:.2g}) for it.</source>
      <translation>建模批次太少，同批果实的共有误差未知。区间已按模型的全部误差（SD {sd:.2g}）计入。</translation>
    </message>
    <message>
      <source>The lower limit must be below the upper limit.</source>
      <translation>下限必须小于上限。</translation>
    </message>
    <message>
      <source>The limit {limit:g} is far outside the calibrated range, {low:.4g} to {high:.4g}. Mend it, or leave it blank.</source>
      <translation>限值 {limit:g} 远超出校正范围（{low:.4g} 至 {high:.4g}）。请更正或留空。</translation>
    </message>
    <message>
      <source>The interval includes the error that a lot's fruit share (SD {sd:.2g}), which more fruit do not reduce.</source>
      <translation>区间包含同批果实的共有误差（SD {sd:.2g}），多测果实不能减小该误差。</translation>
    </message>
    <message>
      <source>Calibration alarm at {label}: {rule}. Results may be wrong. Validate or adjust the calibration, then acknowledge the alarm.</source>
      <translation>校正模型在 {label} 处报警：{rule}。结果可能有误。请验证或调整校正模型，然后确认报警。</translation>
    </message>
    <message>
      <source>Say what was done about the alarm.</source>
      <translation>请说明针对报警采取了什么措施。</translation>
    </message>
    <message>
      <source>an oven check is past the action limit</source>
      <translation>一次烘箱核查超出行动限</translation>
    </message>
    <message>
      <source>two of three oven checks in a row are past the warning limit</source>
      <translation>连续三次烘箱核查中有两次超出警戒限</translation>
    </message>
    <message>
      <source>nine oven checks in a row are on one side</source>
      <translation>连续九次烘箱核查偏向同一侧</translation>
    </message>
    <message>
      <source>No dish '{dish}' is in the oven.</source>
      <translation>烘箱中没有称量皿“{dish}”。</translation>
    </message>
    <message>
      <source>Dish {dish} is not at constant weight yet. Dry it again and weigh it once more.</source>
      <translation>称量皿 {dish} 尚未恒重。请再次烘干后称量。</translation>
    </message>
    <message>
      <source>The dry weight {grams:.4f} g of dish {dish} was taken back.</source>
      <translation>已撤回称量皿 {dish} 的干重 {grams:.4f} g。</translation>
    </message>
    <message>
      <source>4 h at 105 °C, then 30 min at a time until two weighings differ by 2 mg or less.</source>
      <translation>105 °C 烘 4 h，此后每次 30 min，直至前后两次称量相差不超过 2 mg。</translation>
    </message>
    <message>
      <source>Minced flesh at 70 °C under vacuum for your procedure's fixed time; one dry weighing.</source>
      <translation>切碎的果肉在 70 °C 真空下按规程规定的时间烘干；称一次干重。</translation>
    </message>
    <message>
      <source>More than one dish '{dish}' is in the oven ({owners}). Select the right one, or give only its session.</source>
      <translation>烘箱中有多个称量皿“{dish}”（{owners}）。请选择正确的一个，或只指定其测量记录。</translation>
    </message>
    <message>
      <source>The session has no fruit with the id {ids}.</source>
      <translation>测量记录中没有编号为 {ids} 的果实。</translation>
    </message>
    <message>
      <source>Enter the dish number.</source>
      <translation>请输入皿号。</translation>
    </message>
    <message>
      <source>The wet weight with the dish ({wet:g} g) must be more than the empty dish ({empty:g} g), and at most {most:g} g.</source>
      <translation>湿样加皿质量（{wet:g} g）必须大于空皿质量（{empty:g} g），且不超过 {most:g} g。</translation>
    </message>
    <message>
      <source>The dry weight with the dish must lie between the empty dish ({empty:g} g) and the wet weight ({wet:g} g), not {grams:g} g.</source>
      <translation>干样加皿质量必须介于空皿质量（{empty:g} g）与湿重（{wet:g} g）之间，不能是 {grams:g} g。</translation>
    </message>
    <message>
      <source>That would be {value:.1f} % moisture. Check it; if the wet weight ({wet:g} g) was mistyped, take the dish back and enter it again.</source>
      <translation>这样算出的含水率为 {value:.1f} %。请核对；若湿重（{wet:g} g）输错，请撤回该称量皿并重新录入。</translation>
    </message>
    <message>
      <source>{grams:g} g is well above the last dry weight ({last:g} g). Check the dish, or take back the last weighing if it was mistyped.</source>
      <translation>{grams:g} g 明显大于上一次干重（{last:g} g）。请核对称量皿；若上次输入有误，请撤回。</translation>
    </message>
    <message>
      <source>Dish {dish} is done: {value:.2f} % moisture.</source>
      <translation>称量皿 {dish} 已完成：含水率 {value:.2f} %。</translation>
    </message>
    <message>
      <source>Dish {dish} was taken back. Enter it again if a weight was mistyped.</source>
      <translation>已撤回称量皿 {dish}。若质量输错，请重新录入。</translation>
    </message>
    <message>
      <source>Dish {dish} is still in the oven with {samples}. Use another, or finish that one.</source>
      <translation>称量皿 {dish} 仍在烘箱中，装有 {samples}。请换一个皿，或先完成该皿。</translation>
    </message>
    <message>
      <source>{source} ({low:g}–{high:g} nm) does not span the calibration's {first:g}–{last:g} nm. Build the calibration again with a crop to the shared range.</source>
      <translation>{source}（{low:g}–{high:g} nm）未覆盖校正模型的 {first:g}–{last:g} nm。请截取共同的波长范围后重新建模。</translation>
    </message>
    <message>
      <source>Adjusting needs at least {needed} new samples that have a value of {target} or were also measured for the calibration, and better 20. {source} has {count}.</source>
      <translation>调整至少需要 {needed} 个新样品，最好 20 个；它们须有 {target} 的值，或在建模时也测量过。{source} 有 {count} 个。</translation>
    </message>
    <message>
      <source>The spectrum is flat, or has missing or impossible values.</source>
      <translation>光谱平直，或含有缺失值、不合理的值。</translation>
    </message>
    <message>
      <source>The spectrum is not like the calibration samples.</source>
      <translation>光谱与校正集样品不相似。</translation>
    </message>
    <message>
      <source>The result is outside the calibrated range.</source>
      <translation>结果超出校正范围。</translation>
    </message>
    <message>
      <source>The points of this sample disagree.</source>
      <translation>该样品各测点不一致。</translation>
    </message>
    <message>
      <source>The calibration saw no samples at this temperature.</source>
      <translation>校正集中没有此温度下的样品。</translation>
    </message>
    <message>
      <source>The calibration saw no samples of this variety.</source>
      <translation>校正集中没有此品种的样品。</translation>
    </message>
    <message>
      <source>The calibration '{name}' was built on simulated data, so it is refused on a real instrument. Build one from real samples.</source>
      <translation>校正模型“{name}”基于模拟数据建立，不能用于真实仪器。请用真实样品建模。</translation>
    </message>
    <message>
      <source>The calibration '{name}' takes readings or photographs, not spectra.</source>
      <translation>校正模型“{name}”的输入是读数或照片，不是光谱。</translation>
    </message>
    <message>
      <source>The calibration '{name}' does not say what its spectra were.</source>
      <translation>校正模型“{name}”未注明其光谱类型。</translation>
    </message>
    <message>
      <source>{source} does not say what its spectra are; they were taken as {quantity}, like the calibration's.</source>
      <translation>{source} 未注明光谱类型，已按与校正模型相同的{quantity}处理。</translation>
    </message>
    <message>
      <source>The calibration does not say what its spectra were; {quantity} was used as given.</source>
      <translation>校正模型未注明其光谱类型；已直接使用所给的{quantity}。</translation>
    </message>
    <message>
      <source>A calibration needs at least {needed} samples with a value of {target}; {source} has {count}.</source>
      <translation>建模至少需要 {needed} 个有 {target} 值的样品；{source} 有 {count} 个。</translation>
    </message>
    <message>
      <source>Every sample has the same {target} ({value:g}), so there is nothing to calibrate.</source>
      <translation>所有样品的 {target} 都相同（{value:g}），无法建模。</translation>
    </message>
    <message>
      <source>Sample {samples} has no {name}: fill it in, or exclude it.</source>
      <translation>样品 {samples} 缺少 {name}：请补填或剔除。</translation>
    </message>
    <message>
      <source>{source} has no sample {samples} to exclude.</source>
      <translation>{source} 中没有要剔除的样品 {samples}。</translation>
    </message>
    <message>
      <source>{source} holds no spectra: no column heading is a wavelength. To calibrate on other columns, name them as predictors.</source>
      <translation>{source} 不含光谱：没有以波长为表头的列。若要用其他列建模，请将其指定为自变量。</translation>
    </message>
    <message>
      <source>{target} cannot be its own predictor.</source>
      <translation>{target} 不能作为自身的自变量。</translation>
    </message>
    <message>
      <source>The spectra were smoothed with different boxcars ({values}). Keep only the rows of one kind.</source>
      <translation>这些光谱的平滑宽度不同（{values}）。请只保留同一类的行。</translation>
    </message>
    <message>
      <source>The column {target} of {source} is empty.</source>
      <translation>{source} 的 {target} 列为空。</translation>
    </message>
    <message>
      <source>Samples skipped for having no {target} ({count}): {ids}.</source>
      <translation>因缺少 {target} 而跳过的样品（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>The spectrum of sample {samples} has a missing or impossible value (first at {nm:g} nm): mend it, or exclude it.</source>
      <translation>样品 {samples} 的光谱含有缺失或不合理的值（首次出现在 {nm:g} nm）：请更正或剔除。</translation>
    </message>
    <message>
      <source>The spectrum of sample {samples} is flat: measure it again, or exclude it.</source>
      <translation>样品 {samples} 的光谱平直：请重测或剔除。</translation>
    </message>
    <message>
      <source>{source} has no column of sample ids. Head one 'sample'. Its columns: {columns}.</source>
      <translation>{source} 没有样品编号列。请将该列表头写为“sample”。现有列：{columns}。</translation>
    </message>
    <message>
      <source>No id in {source} ({theirs}) matches a sample ({ours}).</source>
      <translation>{source} 中的编号（{theirs}）与样品（{ours}）均不匹配。</translation>
    </message>
    <message>
      <source>Ids that several fruit had before they were merged, so none was used ({count}): {ids}. Add a column of lots to the sheet.</source>
      <translation>以下编号在合并前属于多颗果实，因此均未使用（{count} 个）：{ids}。请在表中添加批次列。</translation>
    </message>
    <message>
      <source>Samples that the sheet puts in another lot, so their values were not used ({count}): {ids}.</source>
      <translation>以下样品在表中属于另一批次，因此其参考值未被使用（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>Samples that are not in the sheet ({count}): {ids}.</source>
      <translation>表中没有的样品（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>Ids in the sheet that have no spectrum ({count}): {ids}.</source>
      <translation>表中没有对应光谱的编号（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>Ids that the sheet has more than once with different entries, so none was used ({count}): {ids}.</source>
      <translation>表中重复且内容不同、因而未采用的编号（{count} 个）：{ids}。</translation>
    </message>
    <message>
      <source>The number of fruit must be from 1 to {most}.</source>
      <translation>果实数量必须在 1 至 {most} 之间。</translation>
    </message>
    <message>
      <source>'{test}' is not a way to choose test samples here. Use one of {methods}, or COLUMN=VALUE.</source>
      <translation>这里不能用“{test}”选取测试集。请使用 {methods} 之一，或“列名=值”。</translation>
    </message>
    <message>
      <source>Too few different samples are left to calibrate on ({count}; at least {needed} are needed, differing in {target}): add samples, or hold out fewer.</source>
      <translation>可用于建模的不同样品太少（{count} 个；至少需要 {needed} 个，且 {target} 有差异）：请添加样品，或减少留出数量。</translation>
    </message>
    <message>
      <source>Every fruit here is excluded, or already has a reference value or a dish.</source>
      <translation>此处的果实均已剔除，或已有参考值或称量皿。</translation>
    </message>
    <message>
      <source>Its reference value may be wrong: the other samples predict {value:.4g}.</source>
      <translation>其参考值可能有误：由其他样品预测为 {value:.4g}。</translation>
    </message>
    <message>
      <source>Its spectrum is identical to that of {value}.</source>
      <translation>其光谱与 {value} 完全相同。</translation>
    </message>
    <message>
      <source>Its spectrum is unlike the rest ({value:.1f} times the limit).</source>
      <translation>其光谱与其余样品不同（为限值的 {value:.1f} 倍）。</translation>
    </message>
    <message>
      <source>These spectra have no reference values. Attach a sheet of them.</source>
      <translation>这些光谱没有参考值。请关联参考值表。</translation>
    </message>
    <message>
      <source>The reference values differ in {column} ({values}), so they are not pooled. Keep only the rows of one kind.</source>
      <translation>参考值的 {column} 不同（{values}），不能合并。请只保留同一类的行。</translation>
    </message>
    <message>
      <source>The calibration predicts {name} as '{ours}', but these values are '{theirs}'. They cannot be compared.</source>
      <translation>校正模型预测的 {name} 按“{ours}”测定，而这些值按“{theirs}”测定，无法比较。</translation>
    </message>
    <message>
      <source>'{grade}' is not NAME=A:B:C:D with four rising numbers.</source>
      <translation>“{grade}”不符合“名称=A:B:C:D”（四个递增数值）的格式。</translation>
    </message>
    <message>
      <source>{source} has too few new samples to validate on: {identical} are identical to calibration samples and {blank} have no {target}.</source>
      <translation>{source} 中可用于验证的新样品太少：{identical} 个与校正集样品相同，{blank} 个缺少 {target}。</translation>
    </message>
    <message>
      <source>Many of these spectra are unlike the calibration's. Check the instrument; if it is sound, adjust the calibration with these samples.</source>
      <translation>其中许多光谱与校正集不相似。请核查仪器；若仪器正常，请用这些样品调整校正模型。</translation>
    </message>
    <message>
      <source>Fewer than 20 new samples cannot pass a calibration. Oven more, across the whole range.</source>
      <translation>新样品少于 20 个，不能判定校正模型合格。请在整个范围内增加烘箱测定的样品。</translation>
    </message>
    <message>
      <source>The errors scatter more than in calibration. Check the reference method and the instrument; if both are sound, refit with these samples.</source>
      <translation>误差的离散程度大于建模时。请检查参考方法和仪器；若均正常，请加入这些样品重新拟合。</translation>
    </message>
    <message>
      <source>High and low samples err in opposite directions. Adjust the calibration.</source>
      <translation>高值与低值样品的误差方向相反。请调整校正模型。</translation>
    </message>
    <message>
      <source>The predictions are off by a constant. Adjust the calibration; correcting the bias may be enough.</source>
      <translation>预测值存在固定偏差。请调整校正模型；可能只需修正偏差。</translation>
    </message>
    <message>
      <source>The calibration works as well as it did, but not within your tolerance. Build a better one.</source>
      <translation>校正模型的性能与原来相当，但未达到允差要求。请建立更好的模型。</translation>
    </message>
    <message>
      <source>The calibration holds. Keep using it, and keep checking a few fruit in the oven.</source>
      <translation>校正模型仍然有效。可继续使用，并坚持用烘箱抽查少量果实。</translation>
    </message>
    <message>
      <source>The tolerance must be above zero.</source>
      <translation>允差必须大于零。</translation>
    </message>
    <message>
      <source>The integration time must be a whole number of milliseconds from {low} to {high}, not {value:g}.</source>
      <translation>积分时间必须是 {low} 至 {high} 的整数毫秒，不能是 {value:g}。</translation>
    </message>
    <message>
      <source>The number of scans must be from 1 to {high}, not {value:g}.</source>
      <translation>扫描次数必须在 1 至 {high} 之间，不能是 {value:g}。</translation>
    </message>
    <message>
      <source>The boxcar must be from 0 to {high}, not {value:g}.</source>
      <translation>平滑宽度必须在 0 至 {high} 之间，不能是 {value:g}。</translation>
    </message>
    <message>
      <source>The detector saturates even at {shortest} ms. Dim the lamp or raise the probe.</source>
      <translation>即使在 {shortest} ms 下探测器仍饱和。请调暗光源或抬高探头。</translation>
    </message>
    <message>
      <source>Too little light even at {longest} ms. Is the lamp on and the tile in place?</source>
      <translation>即使在 {longest} ms 下光强仍不足。光源是否打开？白板是否放好？</translation>
    </message>
    <message>
      <source>The spectrometer is sending incomplete scans. Check its USB cable, avoid hubs, and reconnect.</source>
      <translation>光谱仪发送的扫描数据不完整。请检查 USB 线，不要使用集线器，然后重新连接。</translation>
    </message>
    <message>
      <source>The spectrometer's driver stopped unexpectedly. Unplug the spectrometer, plug it in again, and reconnect.</source>
      <translation>光谱仪驱动意外停止。请拔下光谱仪再插上，然后重新连接。</translation>
    </message>
    <message>
      <source>The connection to the spectrometer failed ({detail}). Check its USB cable and power supply, then reconnect.</source>
      <translation>与光谱仪的连接失败（{detail}）。请检查 USB 线和电源，然后重新连接。</translation>
    </message>
    <message>
      <source>The spectrometer did not answer within {seconds:.0f} s. Unplug it, plug it in again, and reconnect.</source>
      <translation>光谱仪在 {seconds:.0f} s 内没有响应。请拔下再插上，然后重新连接。</translation>
    </message>
    <message>
      <source>The simulated spectrometer was unplugged.</source>
      <translation>模拟光谱仪已被拔下。</translation>
    </message>
    <message>
      <source>No spectrometer has the serial number {serial}. Connected: {serials}.</source>
      <translation>没有序列号为 {serial} 的光谱仪。已连接：{serials}。</translation>
    </message>
    <message>
      <source>Several spectrometers are connected ({serials}). Choose one by its serial number.</source>
      <translation>已连接多台光谱仪（{serials}）。请按序列号选择一台。</translation>
    </message>
    <message>
      <source>The wavelength calibration stored in {serial} is blank or damaged. Have it restored from the instrument's calibration sheet.</source>
      <translation>{serial} 中存储的波长校准为空或已损坏。请按仪器的校准单恢复。</translation>
    </message>
    <message>
      <source>No spectrometer was found. Check its power supply and USB cable, that you have permission to use USB devices, and that no other program (such as OceanView) has it.</source>
      <translation>未找到光谱仪。请检查电源和 USB 线，确认有使用 USB 设备的权限，且没有其他程序（如 OceanView）占用。</translation>
    </message>
    <message>
      <source>Error against wavelength count</source>
      <translation>误差随波长数的变化</translation>
    </message>
    <message>
      <source>Number of wavelengths</source>
      <translation>波长个数</translation>
    </message>
    <message>
      <source>{name} must be a whole number from {low} to {high}, not {value}.</source>
      <translation>{name} 必须是 {low} 至 {high} 的整数，不能是 {value}。</translation>
    </message>
    <message>
      <source>{name} must be one of {choices}, not {value}.</source>
      <translation>{name} 必须是 {choices} 之一，不能是 {value}。</translation>
    </message>
    <message>
      <source>Chosen</source>
      <translation>选中</translation>
    </message>
    <message>
      <source>The axis has {axis} wavelengths, but the spectra have {columns}.</source>
      <translation>波长轴有 {axis} 个波长，而光谱有 {columns} 个。</translation>
    </message>
    <message>
      <source>Spectrum {row} is flat, so {step} is undefined for it.</source>
      <translation>光谱 {row} 平直，无法进行 {step}。</translation>
    </message>
    <message>
      <source>Chosen wavelengths</source>
      <translation>选中的波长</translation>
    </message>
    <message>
      <source>Pretreated signal</source>
      <translation>预处理后的信号</translation>
    </message>
    <message>
      <source>No leaf stands out from the background.</source>
      <translation>无法从背景中分辨出叶片。</translation>
    </message>
    <message>
      <source>It is a greyscale image, and the features need colour.</source>
      <translation>这是灰度图像，而提取特征需要彩色图像。</translation>
    </message>
    <message>
      <source>The crop keeps no wavelength: the spectra run from {first:g} to {last:g}.</source>
      <translation>截取后没有剩余波长：光谱范围为 {first:g} 至 {last:g}。</translation>
    </message>
    <message>
      <source>The window must be an odd number of pixels.</source>
      <translation>窗口宽度必须是奇数个像素。</translation>
    </message>
    <message>
      <source>The crop step needs the wavelength axis.</source>
      <translation>crop 步骤需要波长轴。</translation>
    </message>
    <message>
      <source>What carries the weight</source>
      <translation>各部分的权重</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Models compared</source>
      <translation>模型比较</translation>
    </message>
    <message>
      <source>First generation</source>
      <translation>第一代</translation>
    </message>
    <message>
      <source>Last generation</source>
      <translation>最后一代</translation>
    </message>
    <message>
      <source>Gain</source>
      <translation>改善量</translation>
    </message>
    <message>
      <source>Median</source>
      <translation>中位数</translation>
    </message>
    <message>
      <source>Leave-one-out RMSE (used to choose)</source>
      <translation>留一法 RMSE（用于选择）</translation>
    </message>
    <message>
      <source>What the search gained, on the samples it saw</source>
      <translation>搜索在其所用样品上的改善</translation>
    </message>
    <message>
      <source>Linear regression</source>
      <translation>线性回归</translation>
    </message>
    <message>
      <source>Equation</source>
      <translation>方程</translation>
    </message>
    <message>
      <source>Relative contributions</source>
      <translation>相对贡献</translation>
    </message>
    <message>
      <source>Share</source>
      <translation>占比</translation>
    </message>
    <message>
      <source>Network</source>
      <translation>网络</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>权值数</translation>
    </message>
    <message>
      <source>RMSE (used to choose)</source>
      <translation>RMSE（用于选择）</translation>
    </message>
    <message>
      <source>The best networks</source>
      <translation>最优网络</translation>
    </message>
    <message>
      <source>PLS components</source>
      <translation>PLS 主因子</translation>
    </message>
    <message>
      <source>Components</source>
      <translation>主因子数</translation>
    </message>
    <message>
      <source>Tried</source>
      <translation>已尝试</translation>
    </message>
    <message>
      <source>SVM search</source>
      <translation>SVM 参数寻优</translation>
    </message>
    <message>
      <source>Cluster</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Kept</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Variable clusters</source>
      <translation>变量聚类</translation>
    </message>
    <message>
      <source>Dendrogram</source>
      <translation>聚类树状图</translation>
    </message>
    <message>
      <source>Variable, as numbered in the table</source>
      <translation>变量（编号同表）</translation>
    </message>
    <message>
      <source>How often the search kept each</source>
      <translation>各变量被选中的频率</translation>
    </message>
    <message>
      <source>si-PLS tries at most {limit:,} combinations. Use fewer intervals.</source>
      <translation>si-PLS 最多尝试 {limit:,} 种组合。请减少区间数。</translation>
    </message>
    <message>
      <source>Chosen intervals</source>
      <translation>选中的区间</translation>
    </message>
    <message>
      <source>Inputs kept</source>
      <translation>保留的输入变量</translation>
    </message>
    <message>
      <source>Strongest correlations</source>
      <translation>最强相关</translation>
    </message>
    <message>
      <source>{count} samples cannot be split with {n_test} held out.</source>
      <translation>{count} 个样品无法留出 {n_test} 个进行划分。</translation>
    </message>
    <message>
      <source>The step {step} has no option '{name}'. Its options: {options}.</source>
      <translation>步骤 {step} 没有选项“{name}”。可用选项：{options}。</translation>
    </message>
    <message>
      <source>'{text}' is not a recipe step. The steps are: {steps}.</source>
      <translation>“{text}”不是方案步骤。可用步骤：{steps}。</translation>
    </message>
    <message>
      <source>A recipe may have at most {limit} characters.</source>
      <translation>方案最多 {limit} 个字符。</translation>
    </message>
    <message>
      <source>A recipe has one model, as its last step: one of {models}.</source>
      <translation>方案须有且只有一个模型，并作为最后一步：{models} 之一。</translation>
    </message>
    <message>
      <source>'{value}' is not a valid value for {name} in the step {step}.</source>
      <translation>“{value}”不是步骤 {step} 中 {name} 的有效值。</translation>
    </message>
    <message>
      <source>Influential rows</source>
      <translation>强影响行</translation>
    </message>
    <message>
      <source>Leverage</source>
      <translation>杠杆值</translation>
    </message>
    <message>
      <source>Studentised residual</source>
      <translation>学生化残差</translation>
    </message>
    <message>
      <source>Influence</source>
      <translation>影响诊断</translation>
    </message>
    <message>
      <source>Slope</source>
      <translation>斜率</translation>
    </message>
    <message>
      <source>Shared error</source>
      <translation>共有误差</translation>
    </message>
    <message>
      <source>Kennard–Stone</source>
      <translation>Kennard–Stone</translation>
    </message>
    <message>
      <source>folds</source>
      <translation>折</translation>
    </message>
    <message>
      <source>used to choose</source>
      <translation>用于选择</translation>
    </message>
    <message>
      <source>Component</source>
      <translation>主成分</translation>
    </message>
    <message>
      <source>Typical error on the samples the model was fitted to. It flatters.</source>
      <translation>模型在拟合所用样品上的典型误差，偏乐观。</translation>
    </message>
    <message>
      <source>Typical error on samples left out of the fit, with every step repeated.</source>
      <translation>未参与拟合的样品上的典型误差，每个步骤均重新进行。</translation>
    </message>
    <message>
      <source>Typical error on the test samples, which the model never saw.</source>
      <translation>模型从未见过的测试集样品上的典型误差。</translation>
    </message>
    <message>
      <source>Correlation of predicted and reference values, on the calibration samples.</source>
      <translation>校正集预测值与参考值的相关系数。</translation>
    </message>
    <message>
      <source>Correlation of predicted and reference values, on the test samples.</source>
      <translation>测试集预测值与参考值的相关系数。</translation>
    </message>
    <message>
      <source>The spread of the reference values over the error. Above 3 is excellent.</source>
      <translation>参考值的标准差与误差之比。大于 3 为优秀。</translation>
    </message>
    <message>
      <source>The scatter of the errors about their mean.</source>
      <translation>误差围绕其均值的离散程度。</translation>
    </message>
    <message>
      <source>The laboratory's own error, from duplicate reference values.</source>
      <translation>实验室自身的误差，由平行测定的参考值求得。</translation>
    </message>
    <message>
      <source>The interquartile range of the reference values over the error.</source>
      <translation>参考值的四分位距与误差之比。</translation>
    </message>
    <message>
      <source>The range of the reference values over the error.</source>
      <translation>参考值的极差与误差之比。</translation>
    </message>
    <message>
      <source>Root mean square: the typical size, whatever the sign.</source>
      <translation>均方根：不计正负号的典型大小。</translation>
    </message>
    <message>
      <source>Standard deviation.</source>
      <translation>标准差。</translation>
    </message>
    <message>
      <source>The mean of predicted minus reference.</source>
      <translation>预测值减参考值的平均值。</translation>
    </message>
    <message>
      <source>Of reference against predicted; it should be 1. t counts its standard errors from 1.</source>
      <translation>参考值对预测值回归的斜率，应为 1。t 值表示它偏离 1 几个标准误。</translation>
    </message>
    <message>
      <source>Each sample's predicted value minus its reference value.</source>
      <translation>各样品的预测值减去参考值。</translation>
    </message>
    <message>
      <source>Predicted by a model that was fitted without that sample.</source>
      <translation>由未使用该样品拟合的模型所作的预测。</translation>
    </message>
    <message>
      <source>The reference value lies within it 19 times in 20.</source>
      <translation>参考值 20 次中有 19 次落在此区间内。</translation>
    </message>
    <message>
      <source>The part of the error that a lot's fruit have in common.</source>
      <translation>同一批次果实共同具有的那部分误差。</translation>
    </message>
    <message>
      <source>The detector's raw signal.</source>
      <translation>探测器的原始信号。</translation>
    </message>
    <message>
      <source>The light from the sample as a share of that from the white tile.</source>
      <translation>样品的光强与白板光强之比。</translation>
    </message>
    <message>
      <source>log(1 / reflectance). It rises with the amount of what absorbs.</source>
      <translation>log(1 / 反射率)，随吸收物质的含量增加而增大。</translation>
    </message>
    <message>
      <source>Arithmetic on each spectrum that removes scatter and baseline.</source>
      <translation>对每条光谱所作的运算，用于消除散射和基线。</translation>
    </message>
    <message>
      <source>Chooses the wavelengths that the model is given.</source>
      <translation>选出提供给模型的波长。</translation>
    </message>
    <message>
      <source>The steps from spectrum to number, joined by +.</source>
      <translation>从光谱到数值的各个步骤，用 + 连接。</translation>
    </message>
    <message>
      <source>Standard normal variate: removes scatter</source>
      <translation>标准正态变量变换：消除散射</translation>
    </message>
    <message>
      <source>Successive projections: the wavelengths that repeat each other least</source>
      <translation>连续投影算法：选出冗余最小的波长</translation>
    </message>
    <message>
      <source>Extreme learning machine with a hidden layer found by a genetic search</source>
      <translation>用遗传算法优化隐含层的极限学习机</translation>
    </message>
    <message>
      <source>Partial least squares</source>
      <translation>偏最小二乘</translation>
    </message>
    <message>
      <source>Maps a second instrument's spectra onto the first's, a few wavelengths at a time.</source>
      <translation>逐段把从机的光谱映射为主机的光谱。</translation>
    </message>
    <message>
      <source>Gives the calibration the samples most spread out in spectrum and reference value.</source>
      <translation>把光谱和参考值上最分散的样品选入校正集。</translation>
    </message>
    <message>
      <source>Gives the calibration the samples most spread out in spectrum.</source>
      <translation>把光谱上最分散的样品选入校正集。</translation>
    </message>
    <message>
      <source>Parts of the calibration set, each left out once and then predicted.</source>
      <translation>校正集分成的几份，每份轮流留出并接受预测。</translation>
    </message>
    <message>
      <source>One round of the genetic search.</source>
      <translation>遗传搜索的一轮。</translation>
    </message>
    <message>
      <source>This error picked the winner, so it flatters.</source>
      <translation>此误差被用来择优，因而偏乐观。</translation>
    </message>
    <message>
      <source>A direction in which the spectra differ most. Like samples lie close together.</source>
      <translation>光谱差异最大的方向。相似的样品彼此靠近。</translation>
    </message>
    <message>
      <source>How unlike the other spectra here it is. Above 1 it is an outlier.</source>
      <translation>该光谱与此处其他光谱的差异程度。大于 1 即为异常。</translation>
    </message>
    <message>
      <source>The result that the bench gave when the fruit was measured.</source>
      <translation>测量该果实时测量台给出的结果。</translation>
    </message>
    <message>
      <source>The light from the white tile, beside the median of all its readings here.</source>
      <translation>白板的光强，相对于此处所有白板读数的中位数。</translation>
    </message>
    <message>
      <source>Whether the sample is like those that the calibration was built on.</source>
      <translation>样品是否与建立校正模型所用的样品相似。</translation>
    </message>
    <message>
      <source>Oven checks in turn. Warning is at 2 and action at 3 times the usual error.</source>
      <translation>依次排列的烘箱核查。警戒限为通常误差的 2 倍，行动限为 3 倍。</translation>
    </message>
    <message>
      <source>Error of the best chain, before pooling</source>
      <translation>合并前最优单链的误差</translation>
    </message>
    <message>
      <source>rows</source>
      <translation>按行</translation>
    </message>
    <message>
      <source>columns</source>
      <translation>按列</translation>
    </message>
    <message>
      <source>point</source>
      <translation>点</translation>
    </message>
    <message>
      <source>comma</source>
      <translation>逗号</translation>
    </message>
    <message>
      <source>percent</source>
      <translation>百分数</translation>
    </message>
    <message>
      <source>fraction</source>
      <translation>小数</translation>
    </message>
    <message>
      <source>points</source>
      <translation>测点</translation>
    </message>
    <message>
      <source>samples</source>
      <translation>样品</translation>
    </message>
    <message>
      <source>reflectance</source>
      <translation>反射率</translation>
    </message>
    <message>
      <source>percent-reflectance</source>
      <translation>百分反射率</translation>
    </message>
    <message>
      <source>absorbance</source>
      <translation>吸光度</translation>
    </message>
    <message>
      <source>counts</source>
      <translation>计数</translation>
    </message>
    <message>
      <source>ridge</source>
      <translation>岭回归</translation>
    </message>
    <message>
      <source>ridge on a region</source>
      <translation>区间岭回归</translation>
    </message>
    <message>
      <source>kernel ridge</source>
      <translation>核岭回归</translation>
    </message>
    <message>
      <source>simulated oven</source>
      <translation>模拟烘箱</translation>
    </message>
    <message>
      <source>All weather</source>
      <translation>全部气象变量</translation>
    </message>
    <message>
      <source>All others</source>
      <translation>其余全部</translation>
    </message>
    <message>
      <source>Influential</source>
      <translation>强影响点</translation>
    </message>
    <message>
      <source>Keep a range of wavelengths</source>
      <translation>保留一段波长范围</translation>
    </message>
    <message>
      <source>Multiplicative scatter correction</source>
      <translation>多元散射校正</translation>
    </message>
    <message>
      <source>Vector normalisation: unit length</source>
      <translation>矢量归一化：单位长度</translation>
    </message>
    <message>
      <source>Savitzky–Golay smoothing</source>
      <translation>Savitzky–Golay 平滑</translation>
    </message>
    <message>
      <source>First derivative</source>
      <translation>一阶导数</translation>
    </message>
    <message>
      <source>Second derivative</source>
      <translation>二阶导数</translation>
    </message>
    <message>
      <source>Remove a curved baseline</source>
      <translation>去除弯曲的基线</translation>
    </message>
    <message>
      <source>The combination of intervals on which PLS does best</source>
      <translation>PLS 效果最好的区间组合</translation>
    </message>
    <message>
      <source>The wavelengths that a genetic search with PLS keeps most often</source>
      <translation>遗传算法结合 PLS 最常选中的波长</translation>
    </message>
    <message>
      <source>A blend of models and pretreatments; no settings</source>
      <translation>多种模型与预处理的融合；无需设置</translation>
    </message>
    <message>
      <source>Support vector machine, with a grid search</source>
      <translation>支持向量机，网格寻优</translation>
    </message>
    <message>
      <source>Extreme learning machine</source>
      <translation>极限学习机</translation>
    </message>
    <message>
      <source>List influential rows; drops nothing</source>
      <translation>列出强影响行；不作剔除</translation>
    </message>
    <message>
      <source>Add every window of consecutive periods</source>
      <translation>添加所有连续时段的窗口</translation>
    </message>
    <message>
      <source>The best variable of each cluster</source>
      <translation>每一类中的最优变量</translation>
    </message>
    <message>
      <source>Screen by correlation, Lasso and VIF</source>
      <translation>按相关性、Lasso 和 VIF 筛选</translation>
    </message>
    <message>
      <source>Multiple linear regression</source>
      <translation>多元线性回归</translation>
    </message>
    <message>
      <source>A network trained by backpropagation</source>
      <translation>反向传播（BP）神经网络</translation>
    </message>
    <message>
      <source>A network started by a genetic search</source>
      <translation>用遗传算法初始化的神经网络</translation>
    </message>
    <message>
      <source>The simplest good network of two hidden layers</source>
      <translation>效果良好且最简单的双隐含层网络</translation>
    </message>
    <message>
      <source>The best of several models, joined by /</source>
      <translation>从多个模型中择优，用 / 连接</translation>
    </message>
    <message>
      <source>oven at 105 °C to constant weight</source>
      <translation>105 °C 烘箱干燥至恒重</translation>
    </message>
    <message>
      <source>whole fruit, wet basis</source>
      <translation>整果，湿基</translation>
    </message>
    <message>
      <source>vacuum oven at 70 °C, fixed time</source>
      <translation>70 °C 真空干燥，固定时间</translation>
    </message>
    <message>
      <source>minced flesh, wet basis</source>
      <translation>切碎果肉，湿基</translation>
    </message>
  </context>
</TS>