/**
 * Our sentences that can reach the screen from a log, by their English. `{}` marks a value, and `{0}` puts the first
 * value in the Chinese. tests/ui/sentences.test.js keeps this in step with the source.
 */
export const SENTENCES_ZH: Record<string, string> = {
  'An action that loads another page takes one row at a time.': '会跳转页面的操作一次只能处理一行。',
  '{} is not a number.': '{0}不是数字。',
  '{} has more digits than a number keeps.': '{0}的位数太多，数字类型存不下。',
  '{} can be read as a decimal or as thousands. Write it without grouping.':
    '{0}既可能是小数，也可能带千位分隔符。请去掉分隔符。',
  'The spreadsheet rounded this number to {}. Format the column as text and enter it again.':
    '表格软件已把这个数字舍入为 {0}。请把该列设为文本格式后重新输入。',
  'A secret must be typed into the page, not into the chat.': '密码等机密信息请在页面中输入，不要在对话中输入。',
  'Use the endpoint that the command printed.': '请使用命令输出的 endpoint。',
  // Settings and messages
  'No endpoint is set.': '未设置 endpoint。',
  'No endpoint is set, such as endpoint="/v1".': '未设置 endpoint，例如 endpoint="/v1"。',
  '"endpoint" must start with {}.': 'endpoint 必须以 {0} 开头。',
  '"https://", "http://" or "/"': '"https://"、"http://" 或 "/"',
  '"https://" or "http://"': '"https://" 或 "http://"',
  'The endpoint must be an http or https URL with no user name or password in it.':
    'endpoint 必须是 http 或 https 地址，且不能包含用户名或密码。',
  '"{}" must be a number, {} or more.': '{0} 必须是不小于 {1} 的数字。',
  '"api" must be one of: {}.': 'api 必须是以下之一：{0}。',
  'The "headers" function threw an error.': 'headers 函数抛出了错误。',
  '"headers" must be an object of names and values.': 'headers 必须是由名称和值组成的对象。',
  'The header "{}" has a character that HTTP does not allow. Was it pasted with one?':
    '请求头 {0} 含有 HTTP 不允许的字符，可能是粘贴时带入的。',
  '"extraBody" cannot be written as JSON.': 'extraBody 无法转换为 JSON。',
  'This endpoint speaks Chat Completions. Leave out api="ag-ui".':
    '这个地址使用 Chat Completions 协议，请去掉 api="ag-ui"。',
  'The message is empty.': '消息是空的。',
  'The message has {} characters; the limit is {}.': '这条消息有 {0} 个字符，上限是 {1}。',
  'There is no failed request to retry.': '没有可以重试的请求。',
  "The panel's code failed to load.": '面板的代码加载失败。',

  // Requests and replies
  'Could not reach {}: {}': '无法连接 {0}：{1}',
  'The endpoint answered HTTP {}.': '服务返回了 HTTP {0}。',
  'The endpoint answered with {}, not an event stream.': '服务返回的类型是 {0}，不是事件流。',
  'no content type': '（未注明）',
  'The provider reported an error.': '服务商报告了一个错误。',
  'The agent reported an error.': '智能体报告了一个错误。',
  'The model sent nothing for {} seconds.': '模型在 {0} 秒内没有返回任何内容。',
  'The connection was lost before the reply began.': '回复开始前连接就断开了。',
  'The reply broke off in the middle of an event.': '回复在一个事件的中途中断了。',
  'The stream ended before the reply was complete.': '回复还没完成，数据流就结束了。',
  'The provider broke off the reply: {}.': '服务商中断了回复：{0}。',
  "The provider could not read the model's call: {}.": '服务商无法解析模型的调用：{0}。',
  'The reply is larger than the limit of 2 MB.': '回复超过了 2 MB 的上限。',
  'The reply has more than the limit of {} calls.': '回复中的调用超过了 {0} 个的上限。',
  'The model wrote a call as text, which the server did not parse. Nothing was run.':
    '模型把调用写成了文本，服务器没有解析它。未执行任何操作。',
  'This request needs about {} tokens, and {}.': '这次请求约需 {0} 个 token，而{1}。',
  "the server's context is {}": '服务器的上下文只有 {0}',
  'context-tokens is {}': '设置的 context-tokens 是 {0}',
  'The server cut the prompt to fit a context of about {} tokens.': '服务器把提示词截短到了约 {0} 个 token。',
  "The server's stream is not valid AG-UI. {}": '服务器的数据流不符合 AG-UI 协议。{0}',
  '"{}" is wrong. {}': '“{0}”有误。{1}',

  // Receipts
  'No answer came.': '没有收到答复。',
  'No reason was given.': '没有给出原因。',
  'an error with no message': '发生了错误，但没有错误信息',
  'an error that cannot be read': '发生了错误，但无法读取错误信息',
  'The action timed out.': '操作超时。',
  'The action offers no undo.': '这个操作不能撤销。',
  'The input could not be checked: {}': '无法校验输入：{0}',
  'The input could not be checked in time.': '校验输入超时。',
  'The preview did not come in time.': '获取预览超时。',
  'No port named "{}" was mounted.': '名为“{0}”的端口没有挂载。',
  'There is no page to leave.': '当前没有可以离开的页面。',
  'The conversation cannot be kept for the next page, so this one was not left.':
    '无法把对话带到下一个页面，因此没有跳转。',
  'It was planned before you could answer the question.': '这一步是在你回答问题之前计划的。',
  'The page sent no receipt.': '页面没有发来回执。',
  'The server did not say how it ended.': '服务器没有说明结果。',
  'The server stopped while the tool was running. Check whether it went through.':
    '工具运行期间服务器停止了，请确认是否已生效。',
  'call.pending(label, work): "work" must be a promise.': 'call.pending(label, work)：work 必须是 Promise。',
  'available() threw: {}': 'available() 抛出了错误：{0}',
  'available() must not be async': 'available() 不能是异步函数',
  'revision() threw': 'revision() 抛出了错误',
  'inspect() threw: {}': 'inspect() 抛出了错误：{0}',
  '"{}" can be read as a decimal or as thousands. Write it without grouping.':
    '“{0}”既可能是小数，也可能带千位分隔符。请去掉分隔符。',
  '"{}" is not a number.': '“{0}”不是数字。',
  '"{}" has more digits than a number keeps.': '“{0}”的位数太多，无法作为数字保存。',
  'Duplicate items.': '有重复的项。',

  // Our server
  'The server failed. Its log says why.': '服务器出错了，原因见服务器日志。',
  'The caller left.': '调用方已断开。',
  'This server did not accept your credentials. Sign in again.': '服务器没有接受你的凭据，请重新登录。',
  'This server answers only its own machine, and {}. {}': '这个服务器只接受本机的请求，而{0}。{1}',
  'it cannot see where this request came from': '它无法判断这个请求的来源',
  'this request came through a reverse proxy': '这个请求经过了反向代理',
  'this request is from another': '这个请求来自其他机器',
  'Give "authorize" a function, or use --token-env on the command line.':
    '请为 authorize 提供函数，或在命令行使用 --token-env。',
  '{} Add the origin to "origins", or --origin on the command line.':
    '{0}请把该来源加入 origins，或在命令行使用 --origin。',
  'Pages from {} may not call this server.': '来自 {0} 的页面不能调用这个服务器。',
  'another site': '其他站点',
  'This server keeps each thread under its user, so its "authorize" must return an id, not true.':
    '这个服务器按用户保存对话，因此 authorize 必须返回用户 id，不能返回 true。',
  'More than the limit of {} requests a minute. Try again in {} s.':
    '超过了每分钟 {0} 次请求的上限，请在 {1} 秒后重试。',
  'Send the body as JSON, with "Content-Type: application/json".':
    '请以 JSON 发送请求体，并带上 Content-Type: application/json。',
  'The body is empty. Did a body parser read it first?': '请求体是空的，可能已被其他中间件先读取。',
  'The body is not a valid JSON object.': '请求体不是有效的 JSON 对象。',
  'The body could not be read to its end.': '无法完整读取请求体。',
  'The body is nested deeper than the limit of {} levels.': '请求体的嵌套超过了 {0} 层的上限。',
  'The body has no {}.': '请求体缺少 {0}。',
  '"messages" array': 'messages 数组',
  'The request has more than the limit of {} values.': '请求中的值超过了 {0} 个的上限。',
  'The request is larger than the limit of {}.': '请求超过了 {0} 的上限。',
  'The request is larger than the limit of {} bytes.': '请求超过了 {0} 字节的上限。',
  'An image must be a base64 data URL of a PNG, JPEG, WebP or GIF file.':
    '图片必须是 PNG、JPEG、WebP 或 GIF 文件的 base64 data URL。',
  '{} is for the server to choose. Leave it out.': '{0} 由服务器决定，请去掉它。',
  'A tool that the provider runs': '由服务商执行的工具',
  'A message may hold only text and images.': '消息只能包含文本和图片。',
  'Each message must be an object.': '每条消息都必须是对象。',
  'A history may hold only messages, calls, results and reasoning.': '历史记录只能包含消息、调用、结果和思考过程。',
  'This server does not offer that model. Use one of: {}.': '这个服务器不提供该模型，可用的有：{0}。',
  'The proxy could not reach the provider: {}': '代理无法连接服务商：{0}',
  'The provider answered with a redirect. Set "upstream" to its final address.':
    '服务商返回了重定向，请把 upstream 设为最终地址。',
  'This proxy serves only chat/completions and responses.': '这个代理只提供 chat/completions 和 responses。',
  'Use POST.': '请使用 POST。',
  'Use GET, POST or DELETE.': '请使用 GET、POST 或 DELETE。',
  'POST a run. With ?threadId=, GET its audit log or DELETE it.':
    '请用 POST 发起运行。带上 ?threadId= 时，可用 GET 获取审计日志，或用 DELETE 删除。',
  '"{}" {} in the request.': '请求中的“{0}”{1}。',
  'is longer than the limit of {}': '超过了 {0} 的长度上限',
  'is missing or wrong': '缺失或有误',
  "The page's state is longer than the limit of {} characters.": '页面状态超过了 {0} 个字符的上限。',
  'Another run of this thread is still under way. Try again when it has ended.':
    '这个对话还有一次运行没有结束，请等它结束后重试。',
  'The server has no such thread. It may have been deleted, or expired.':
    '服务器上没有这个对话，它可能已被删除或已过期。',
  'This thread was stored by a newer version of agent-panel.': '这个对话由更新版本的 agent-panel 保存。',
  'Some checkpoints of this thread were deleted. Start a new thread.': '这个对话的部分检查点已被删除，请新建对话。',
  'The message does not fit in the model’s context window.': '消息超出了模型的上下文窗口。',
  'The server’s model provider is limiting its requests.': '服务器的模型服务商正在限流。',
  'The model’s reply is larger than the server’s limit.': '模型的回复超过了服务器的上限。',
  'The server’s request to its model failed. The server’s log says why.': '服务器请求模型失败，原因见服务器日志。',
  'A write needs "expected", "events", and a "head" with this id and length.':
    '写入需要 expected、events，以及 id 和长度相符的 head。',
  'Another user has signed in. Reload the page, or change "storage-key".':
    '已有其他用户登录。请刷新页面，或更换 storage-key。',
  '"id" must be the id of a thread.': 'id 必须是对话的 id。',

  // Ports that were refused
  'Port "{}" {}.': '端口“{0}”{1}。',
  'A port {}.': '有一个端口{0}。',
  '{}: action "{}" {}.': '{0}的操作“{1}”{2}。',
  'Port "{}"': '端口“{0}”',
  'A port': '有一个端口',
  'Port "{}": "key" threw: {}': '端口“{0}”的 key 抛出了错误：{1}',
  '{} has "version" {}; this panel speaks version 1.': '{0}的 version 是 {1}，而这个面板使用版本 1。',
  '{} has an "element" that is not an element.': '{0}的 element 不是元素。',
  '{} has a "signal" that is not an AbortSignal.': '{0}的 signal 不是 AbortSignal。',
  '{} has an async "{}". It must answer at once.': '{0}的 {1} 是异步函数，它必须立即返回。',
  'must be an object, not {}': '必须是对象，而不是 {0}',
  'has no "{}" {}': '缺少 {0}（{1}）',
  'has a "{}" of type {}, not {}': '的 {0} 类型是 {1}，应为 {2}',
  'has an empty "name"': '的 name 为空',
  'has a "timeout" that is not a positive number': '的 timeout 不是正数',
  'has an "effect" that is not one of {}': '的 effect 不是 {0} 之一',
  'has an "input" with no JSON Schema ({}). Give it as "jsonSchema"':
    '的 input 没有 JSON Schema（{0}），请通过 jsonSchema 提供',
  'its validator cannot export one': '它的校验器无法导出',

  // Traces
  '"redact" must return a string.': 'redact 必须返回字符串。',
  '"events" is not an array': 'events 不是数组',
  '"{}" is missing or wrong': '{0} 缺失或有误',
  'events[{}].{} is missing or wrong': 'events[{0}].{1} 缺失或有误',
};
