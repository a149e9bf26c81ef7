import { parseGender, parseString, toScalar } from '../values/scalar.ts';

const joinAlternatives = (...lines: string[]) => lines.join(' ').replaceAll(' ', '|');

const PERSONAL_WORD = joinAlternatives(
  'by from to who owner sender recipient customer client member person people handle account login',
  'reviewer commenter poster writer publisher contact uid did uin mid sign signature bio sex age',
  'ip lat lon lng coord coords geo city location address tel qq wechat fans acct channel home',
  'respondent participant student employee patient speaker buyer guest player blogger up',
);
const PERSONAL_PART = joinAlternatives(
  'user author nick screen creator avatar profile gender mail phone mobile birth mention url link',
  'latitude longitude coordinate token passw cookie image photo picture',
  '用户 用戶 作者 昵称 暱稱 姓名 名字 头像 性别 性別 年龄 生日 账号 帐号 主页 链接 网址 邮箱 电话 手机 地址 位置',
  '博主 楼主 up主 客户 顾客 会员 买家 网友 玩家 签名 简介 艾特 证件 身份 学号 工号 微信 图片 @ 者 人',
);
const NON_PERSONAL_ENTITY = joinAlternatives(
  'movie film game product brand app topic event company airline hotel restaurant shop store book',
  'show song category forum group campaign project policy item course model',
  '电影 影片 游戏 商品 产品 品牌 应用 话题 事件 公司 酒店 店铺 书 剧 歌 活动 项目 政策 课程 景点 车型',
);

const PERSONAL = new RegExp(`\\b(${PERSONAL_WORD})\\b|${PERSONAL_PART}`);
/** A name or id column is personal, unless its heading starts with a non-personal entity. */
const NAME_OR_ID = /name|\bids?\b|id$|名|编号|号$/;
const NON_PERSONAL_PREFIX = new RegExp(`^(${NON_PERSONAL_ENTITY})`);

export function isImpersonalHeading(heading: string): boolean {
  if (heading.length > 60 || !heading.isWellFormed() || /^column \d+$/.test(heading)) return false;
  const words = heading
    .normalize('NFKC')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\s_.-]+|\d+/g, ' ')
    .trim()
    .toLowerCase();
  return !PERSONAL.test(words) && (!NAME_OR_ID.test(words) || NON_PERSONAL_PREFIX.test(words));
}

/** Matches URLs, mentions, e-mail addresses, phone numbers and IP addresses in any column. */
const PERSONAL_VALUE = /:\/\/|www\.|@|^\+?1\d{10}$|^\d+(\.\d+){3}$/;
const MAX_VALUE_LENGTH = 80;

export function extractImpersonalColumns(record: Record<string, unknown>, headings: string[]) {
  let columns: Record<string, string> | undefined;
  for (const heading of headings) {
    const value = parseString(toScalar(record[heading]) ?? '');
    if (!value || value.length > MAX_VALUE_LENGTH || PERSONAL_VALUE.test(value)) continue;
    if (parseGender(value)) continue;
    columns ??= {};
    columns[heading] = value;
  }
  return columns;
}
