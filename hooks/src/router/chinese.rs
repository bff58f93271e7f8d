//! Lets triggers written in simplified Chinese find a prompt written in traditional Chinese.

/// Each traditional character, then its simplified form: those that talk about software uses.
/// The libraries for this build their tables at run time, which takes longer than the whole hook.
const PAIRS: &str = "\
丟丢並并亂乱亞亚佇伫佈布佔占併并來来係系俠侠倉仓個个們们倫伦側侧偵侦偽伪備备傳传債债傷伤傾倾僅仅\
僞伪價价儀仪億亿優优儲储兒儿內内兩两冊册凍冻別别刪删則则剛刚創创劃划劇剧劍剑劑剂動动務务勝胜勞劳\
勢势勵励匯汇匱匮區区協协厭厌參参叢丛員员問问啓启啟启喚唤單单嗎吗嘗尝噸吨噹当嚮向嚴严囉啰國国圍围\
園园圓圆圖图團团執执堅坚報报場场塊块墊垫壓压壘垒壞坏夠够夥伙夾夹奪夺奮奋孫孙學学實实寧宁審审寫写\
寬宽寶宝將将專专尋寻對对導导屆届屍尸層层屬属島岛巔巅師师帳帐帶带幀帧幣币幫帮幹干幾几庫库廠厂廢废\
廣广廳厅張张強强彈弹彙汇後后徑径從从復复徵征徹彻恆恒悶闷惡恶愛爱態态慘惨慣惯慮虑憑凭憶忆應应懶懒\
懷怀懸悬懼惧戰战戲戏戶户拋抛捨舍捲卷掃扫掛挂採采換换揮挥損损搖摇搶抢撈捞撐撑撥拨撲扑擁拥擇择擊击\
擋挡擔担據据擠挤擬拟擱搁擴扩擷撷擺摆擾扰攔拦攜携攝摄攤摊敗败敵敌數数斂敛斷断於于時时暫暂曆历曉晓\
曬晒書书會会東东條条棄弃棧栈業业極极構构槍枪槓杠樁桩樂乐標标樣样樹树橋桥機机橫横檔档檢检檻槛櫃柜\
欄栏權权歡欢歲岁歷历歸归殘残殭僵殺杀殼壳毀毁氣气決决沒没況况洩泄淨净淺浅減减測测湊凑湧涌準准溝沟\
溫温滅灭滯滞滲渗滷卤滾滚滿满漢汉漲涨漸渐潔洁潛潜潤润潰溃濟济濫滥濾滤瀉泻瀏浏灣湾災灾為为無无煙烟\
煩烦熱热燈灯燒烧營营爛烂爭争爲为爾尔牆墙狀状獄狱獎奖獨独獲获獵猎獸兽獻献現现瑣琐環环產产畫画異异\
當当疇畴疊叠療疗癱瘫發发盃杯盜盗盡尽監监盤盘眾众矯矫碩硕確确碼码磚砖礎础礙碍禍祸禦御禮礼稅税種种\
稱称積积穩稳窮穷竊窃競竞筆笔節节範范築筑篩筛簡简簽签籠笼籤签糾纠紀纪約约紅红紋纹納纳純纯紙纸級级\
細细紹绍終终組组結结絕绝絡络給给統统絲丝綁绑經经綜综綠绿綫线維维綱纲網网綴缀緊紧緒绪線线編编緩缓\
練练緻致縫缝縮缩縱纵總总績绩織织繞绕繩绳繪绘繫系繼继續续纖纤罰罚羅罗義义習习聞闻聯联聰聪聲声職职\
聽听脅胁脈脉脫脱脹胀腦脑腫肿腳脚膚肤膠胶膽胆臨临臺台與与興兴舉举舊旧艦舰華华萬万葉叶著着蓋盖薦荐\
藍蓝藝艺藥药蘋苹蘭兰處处虛虚號号螢萤蟲虫術术衛卫衝冲裏里補补裝装裡里製制複复襲袭見见規规視视親亲\
覺觉覽览觀观觸触訂订計计訊讯討讨訓训託托記记訪访設设許许訴诉診诊註注詐诈評评詞词詢询試试詭诡話话\
該该詳详誇夸誌志認认誘诱語语誤误說说誰谁課课調调談谈請请論论諜谍諾诺謀谋謂谓講讲謝谢證证識识譜谱\
譯译議议護护讀读變变讓让貝贝負负財财貢贡貨货販贩責责貴贵買买貸贷費费貼贴賃赁資资賠赔賣卖賦赋質质\
賬账賴赖賺赚購购賽赛贈赠贖赎趕赶趨趋跡迹踐践蹟迹蹤踪躍跃車车軌轨軍军軟软軸轴較较載载輔辅輕轻輛辆\
輪轮輯辑輸输轉转辦办辭辞迴回這这連连週周進进遊游運运過过達达違违遙遥遜逊遞递遠远適适遲迟遷迁選选\
遺遗還还邊边邏逻郵邮鄉乡鄰邻醜丑醫医釋释針针釣钓鈕钮鉤钩銀银銜衔銷销鋪铺錄录錢钱錨锚錯错錶表鍊链\
鍵键鎖锁鎮镇鏈链鏡镜鏽锈鐘钟鐵铁鑑鉴鑒鉴鑰钥鑽钻長长門门閃闪閉闭開开閑闲閒闲間间閘闸閱阅閾阈闆板\
闊阔關关陣阵陰阴陸陆陽阳隊队階阶際际隨随險险隱隐隻只雖虽雙双雜杂雞鸡離离難难雲云電电霧雾靈灵靜静\
韌韧響响頁页頂顶項项順顺須须預预頓顿頗颇領领頭头頸颈頻频顆颗題题額额顏颜願愿類类顧顾顯显風风飄飘\
飆飙飛飞飯饭飽饱飾饰餅饼餘余館馆饋馈馬马駁驳駐驻駕驾駭骇騙骗騰腾驅驱驗验驚惊驟骤髒脏體体鬆松鬥斗\
鬧闹魚鱼鮮鲜鳴鸣麥麦麵面麼么麽么黃黄點点齊齐齒齿齡龄龍龙\
";

/// Words that differ by more than their characters: Taiwan's, then the mainland's.
#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("快取", "缓存"), ("效能", "性能"), ("资料库", "数据库"), ("资料表", "数据表"), ("资料", "数据"),
    ("程式码", "代码"), ("原始码", "源码"), ("程式", "程序"), ("记忆体", "内存"), ("伺服器", "服务器"),
    ("伫列", "队列"), ("讯息", "消息"), ("执行绪", "线程"), ("非同步", "异步"), ("函式", "函数"),
    ("变数", "变量"), ("物件", "对象"), ("型别", "类型"), ("元件", "组件"), ("模组", "模块"),
    ("套件", "依赖包"), ("专案", "项目"), ("档案", "文件"), ("网路", "网络"), ("丛集", "集群"),
    ("映像档", "镜像"), ("使用者", "用户"), ("介面", "界面"), ("资安", "安全"), ("弱点", "漏洞"),
    ("情资", "情报"), ("登入", "登录"), ("权杖", "令牌"), ("金钥", "密钥"), ("凭证", "证书"),
    ("存取", "访问"), ("杂凑", "哈希"), ("软体", "软件"), ("韧体", "固件"), ("骇客", "黑客"),
    ("栏位", "字段"), ("回圈", "循环"), ("阵列", "数组"), ("字串", "字符串"), ("指令码", "脚本"),
    ("相依", "依赖"), ("建置", "构建"), ("布署", "部署"), ("整合测试", "集成测试"), ("涵盖率", "覆盖率"),
    ("最佳化", "优化"), ("仪表板", "仪表盘"), ("推播", "推送"), ("字型", "字体"), ("萤幕", "屏幕"),
    ("连线", "连接"), ("逾时", "超时"), ("闸道", "网关"), ("死结", "死锁"), ("回传", "返回"),
    ("呼叫", "调用"), ("帐单", "账单"), ("帐号", "账号"), ("范本", "模板"), ("排程", "调度"),
    ("侦测", "检测"), ("智慧", "智能"), ("仓储", "仓库"), ("巨集", "宏"), ("当机", "崩溃"),
];

const SLOTS: usize = 4096;

/// [`PAIRS`] as a hash table, made by the compiler.
static TABLE: [(u16, u16); SLOTS] = {
    const fn unit(utf8: &[u8], at: usize) -> u16 {
        (utf8[at] as u16) << 12 | (utf8[at + 1] as u16 & 63) << 6 | utf8[at + 2] as u16 & 63
    }
    let (mut table, utf8, mut at) = ([(0, 0); SLOTS], PAIRS.as_bytes(), 0);
    while at < utf8.len() {
        let traditional = unit(utf8, at);
        table[slot(&table, traditional)] = (traditional, unit(utf8, at + 3));
        at += 6;
    }
    table
};

/// Where `unit` is, or the empty place where it would go.
const fn slot(table: &[(u16, u16); SLOTS], unit: u16) -> usize {
    let mut slot = unit as usize * 7 % SLOTS;
    while table[slot].0 != 0 && table[slot].0 != unit {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

pub fn simplified(c: char) -> char {
    let found = u16::try_from(c).map_or(0, |unit| TABLE[slot(&TABLE, unit)].1);
    char::from_u32(found.into()).filter(|_| found != 0).unwrap_or(c)
}

/// `text` as it would be written on the mainland, if that takes other words.
pub fn in_mainland_words(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let plain: String = text.chars().map(simplified).collect();
    // In simplified text some of these words mean other things: 资料 is "papers".
    let words = if plain == text { &WORDS[..1] } else { WORDS };
    let swap = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
    Some(words.iter().fold(plain.clone(), swap)).filter(|mainland| *mainland != plain)
}
